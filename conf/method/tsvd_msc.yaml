# t-SVD-MSC (Xie et al., 2018). Its result depends on the order of the samples.
_target_: mvsub.TSVDMSC
title: t-SVD-MSC
role: paper
n_clusters: null  # null: the number of classes
lam: 0.05         # λ, weight of the errors
max_iter: 200     # most iterations
tol: 1.0e-3       # stop on the constraints' relative error
dtype: float32    # the solver's precision
grid:
  lam: [0.02, 0.05, 0.1, 0.2, 1.0]
