# AMGL: spectral clustering of a self-weighted sum of the views' graphs.
_target_: mvsub.AMGLClustering
title: AMGL
role: paper
preprocess: by_kind_axes
n_clusters: null  # the number of classes unless given
n_neighbors: 5    # neighbours of each sample in the graph of each view
max_iter: 100     # most iterations
tol: 1.0e-8       # relative fall of the objective at which to stop
grid:
  n_neighbors: [5, 9, 15]
