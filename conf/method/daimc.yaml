# DAIMC (Hu and Chen, 2018): one non-negative factor for all views, with aligned bases.
_target_: mvsub.DAIMC
title: DAIMC
role: paper
n_clusters: null  # null: the number of classes
alpha: 1.0e-4     # α, weight of the alignment
beta: 1.0e+4      # β, weight of the regression's row sparsity
n_init: 10        # runs of k-means on each view for the start
max_iter: 30      # most iterations
tol: 1.0e-4       # stop on the objective's relative change
grid:
  alpha: [1.0e-4, 0.1, 100.0]
  beta: [1.0, 100.0, 1.0e+4]
