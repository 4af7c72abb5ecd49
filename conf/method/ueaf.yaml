# UEAF (Wen et al., 2019): one embedding and its graph, with the missing views inferred.
_target_: mvsub.UEAF
title: UEAF
role: paper
preprocess: by_kind_zscore
n_clusters: null  # null: the number of classes
lam1: 0.01        # λ₁, smoothness of the inferred rows across similar features
lam2: 0.1         # λ₂, smoothness of the embedding on the graph
lam3: 1.0e-5      # λ₃, pull of the graph towards n_clusters components
r: 5.0            # exponent of the view weights; the authors' value is 3
graph_every: 10   # iterations per update of the graph; the authors' value is 1
max_iter: 50      # most iterations
tol: 1.0e-6       # stop on the objective's change, as a share of the data's squared norm
grid:
  r: [3.0, 5.0, 9.0]
  lam2: [0.1, 10.0, 100.0]
