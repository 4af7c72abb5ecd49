# MLAN: label propagation on one graph learned from all views.
_target_: mvsub.MLAN
title: MLAN
role: paper
preprocess: by_kind_zscore
n_neighbors: 9  # neighbours of each sample, fixed at the start
lam: 10.0       # λ, weight of label smoothness
max_iter: 30    # most iterations
tol: 1.0e-8     # relative fall of the watched quantity at which to stop
grid:
  n_neighbors: [5, 9, 15]
  lam: [1.0, 10.0]
