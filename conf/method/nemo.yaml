# NEMO (Rappoport and Shamir, 2019): neighbour graphs averaged over the views that a pair shares.
_target_: mvsub.NEMO
title: NEMO
role: paper
n_clusters: null   # null: the number of classes
n_neighbors: null  # null: the mean size of a cluster in each view
grid:
  n_neighbors: [null, 10, 20, 50]
