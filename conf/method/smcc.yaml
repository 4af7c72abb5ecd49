# SMCC, reconstructed: label propagation on a graph learned with HSIC-coupled projections.
_target_: mvsub.SMCC
title: SMCC
role: paper
n_components: 30  # p, columns of each view's projection
extra_axes: 10    # principal axes beyond p among which a projection is sought
n_neighbors: 9    # k, neighbours of each sample in the graph
beta: 10.0        # β, weight of consistency between views
lam: 0.1          # λ, weight of label smoothness
r: 5.0            # exponent of the view weights; larger is more equal
max_iter: 30      # most iterations
tol: 2.0e-4       # relative change of the objective at which to stop
grid:
  beta: [1.0, 10.0, 100.0]
  lam: [0.1, 1.0]
