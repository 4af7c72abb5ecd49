# Label propagation by harmonic functions, on each view alone.
_target_: mvsub.LP
title: LP
role: paper
n_neighbors: 9  # neighbours of each sample in the graph
grid:
  n_neighbors: [5, 9, 15]
