# AMGL: label propagation on a self-weighted sum of the views' graphs.
_target_: mvsub.AMGL
title: AMGL
role: paper
preprocess: by_kind_zscore
n_neighbors: 5    # neighbours of each sample in the graph of each view
max_iter: 100     # most iterations
tol: 1.0e-8       # relative fall of the objective at which to stop
grid:
  n_neighbors: [5, 9, 15]
