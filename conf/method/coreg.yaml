# Pairwise co-regularised spectral clustering (Kumar, Rai and Daumé, 2011).
_target_: mvsub.CoReg
title: Co-Reg
role: paper
preprocess: by_kind_zscore
n_clusters: null  # null: the number of classes
lam: 0.01         # λ, weight of agreement between views
max_iter: 10      # most sweeps
tol: 1.0e-4       # stop on the objective's relative change
grid:
  lam: [0.01, 0.025, 0.05, 0.5]
