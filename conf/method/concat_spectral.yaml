# Spectral clustering of a nearest-neighbour graph on the scaled, concatenated views.
_target_: mvsub.ConcatSpectral
title: Concatenated spectral
role: control
n_clusters: null       # null: the number of classes
n_neighbors: 10        # neighbours of each sample
