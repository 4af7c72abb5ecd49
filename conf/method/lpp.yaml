# Locality preserving projections (He and Niyogi, 2003), unsupervised, with a heat kernel.
_target_: mvsub.LPP
title: LPP
role: paper
n_components: 100  # p
n_neighbors: 5     # k, neighbours of each sample in the graph
pca_share: 1.0     # share of the sum of singular values that the search space keeps
grid:
  n_neighbors: [3, 5, 10]
  pca_share: [0.8, 1.0]
