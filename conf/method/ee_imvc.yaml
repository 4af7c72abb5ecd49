# EE-IMVC (Liu et al., 2020): late fusion of each view's kernel partition, gaps inferred.
_target_: mvsub.EEIMVC
title: EE-IMVC
role: paper
n_clusters: null  # null: the number of classes
lam: 1.0          # λ, pull towards the partition of the summed kernels
kernel: gaussian  # or linear
max_iter: 100     # most iterations
tol: 1.0e-4       # stop on the objective's relative change
grid:
  lam: [0.0, 0.125, 1.0, 8.0]
  kernel: [gaussian, linear]
