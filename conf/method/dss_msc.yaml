# Dual shared-specific multi-view subspace clustering (Zhou et al., 2020).
_target_: mvsub.DSSMSC
title: DSS-MSC
role: paper
preprocess: none  # its own unit length suits it better than term weights
n_clusters: null       # null: the number of classes
lam: 0.1               # λ, weight of the errors
beta: 0.001            # β, weight of the specific coefficients' sparsity
n_shared: 30           # D, shared latent features
n_specific: 80         # D_v, each view's own latent features
parts: both            # both | shared | specific (the ablation)
max_iter: 100          # most iterations
tol: 1.0e-6            # the authors' stop, on the residuals
change_tol: 1.0e-3     # earlier stop, on the coefficients' relative change; 0 is off
dtype: float32         # float64 with change_tol=0 is the authors' program
grid:
  lam: [0.01, 0.1, 1.0]
  beta: [0.0001, 0.001, 0.01]
