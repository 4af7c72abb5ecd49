# Graph-based multi-view clustering (Wang, Yang and Liu, 2020).
_target_: mvsub.GMC
title: GMC
role: paper
preprocess: by_kind_axes
n_clusters: null  # null: the number of classes
n_neighbors: 15   # K, neighbours of each sample in each view
lam: 1.0          # first λ; doubled or halved until there are n_clusters components
max_iter: 20      # most iterations
grid:
  n_neighbors: [5, 10, 15, 30]
