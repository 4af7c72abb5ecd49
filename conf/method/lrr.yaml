# Low-rank representation (Liu et al., 2013), run on each view in turn.
_target_: mvsub.LRR
title: LRR
role: paper
n_clusters: null       # null: the number of classes
lam: 0.5               # λ, weight of the errors; larger gives a higher rank
max_iter: 1000         # most iterations
tol: 1.0e-8            # stop on the residuals' largest entry
grid:
  lam: [0.1, 0.5, 1.0, 10.0]
