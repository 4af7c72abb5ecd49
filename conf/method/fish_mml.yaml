# FISH-MML, reconstructed: Fisher metrics coupled by HSIC, then the nearest labelled sample.
_target_: mvsub.FISHMML
title: FISH-MML
role: paper
n_components: null  # columns of each projection; null is the number of classes minus 1
lam1: 0.1           # λ₁, weight of the total scatter
lam2: 1.0           # λ₂, weight of HSIC
max_iter: 20        # most sweeps over the views
tol: 1.0e-6         # relative change of the objective at which to stop
grid:
  lam1: [0.01, 0.1, 1.0]
  lam2: [0.1, 1.0, 10.0]
