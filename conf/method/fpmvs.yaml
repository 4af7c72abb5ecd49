# FPMVS-CAG (Wang et al., 2022), reconstructed: anchors that all views share.
_target_: mvsub.FPMVS
title: FPMVS-CAG
role: paper
n_clusters: null     # null: the number of classes
exact_z_step: false  # true adds the view weights that the program's Z step lacks
max_iter: 51         # most sweeps
tol: 1.0e-3          # stop on the objective's relative change, from the tenth sweep on
grid:
  exact_z_step: [false, true]
