# k-means on the scaled, concatenated views, which is what OPMC (Liu et al., 2021) computes.
_target_: mvsub.ConcatKMeans
title: Concatenated k-means
role: control
n_clusters: null  # null: the number of classes
init: partition   # the means of random groups, as in OPMC; or k-means++
n_init: 100       # starts, of which the lowest inertia wins
grid:
  init: [partition, k-means++]
