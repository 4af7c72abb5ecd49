# PIMVC (Deng et al., 2023): every view projected onto one embedding, smooth on their graphs.
_target_: mvsub.PIMVC
title: PIMVC
role: paper
preprocess: by_kind_zscore
n_clusters: null  # null: the number of classes
lam: 1.0e+5       # λ, ridge on the projections
beta: 1.0         # β, weight of the graphs
n_neighbors: 3    # neighbours of each sample in each view
max_iter: 100     # most iterations
tol: 1.0e-5       # stop on the objective's change, as a share of the data's squared norm
grid:
  lam: [10.0, 1.0e+3, 1.0e+5]
  beta: [0.1, 1.0, 10.0]
