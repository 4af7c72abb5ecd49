# Similarity network fusion (Wang et al., 2014), as in SNFtool.
_target_: mvsub.SNF
title: SNF
role: paper
preprocess: by_kind_axes
n_clusters: null  # null: the number of classes
n_neighbors: 20   # K, neighbours that set the kernel's width and carry the diffusion
width: 0.5        # μ, factor of the kernel's width
max_iter: 20      # most sweeps
tol: 1.0e-3       # stop on the network's relative change; 0 is the authors' rule
dtype: float32    # precision of the sweeps
grid:
  n_neighbors: [10, 20, 30]
  width: [0.3, 0.5, 0.8]
