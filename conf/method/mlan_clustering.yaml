# MLAN: one graph learned from all views, whose components are the clusters.
_target_: mvsub.MLANClustering
title: MLAN
role: paper
preprocess: by_kind_axes
n_clusters: null  # the number of classes unless given
n_neighbors: 9    # neighbours of each sample, fixed at the start
lam: 10.0         # first λ; doubled or halved until there are n_clusters components
max_iter: 30      # most iterations
grid:
  n_neighbors: [5, 9, 15]
