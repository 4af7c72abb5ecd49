# Label propagation on the concatenated, z-scored views.
_target_: mvsub.ConcatLP
title: Concat LP
role: control
n_neighbors: 9  # neighbours of each sample in the graph
grid:
  n_neighbors: [5, 9, 15]
