# Low-rank common subspace (Ding and Fu, 2014): uses views but no labels.
_target_: mvsub.LRCS
title: LRCS
role: paper
n_components: 100  # p
lam1: 0.1          # λ₁, weight of the samples' errors
lam2: 0.01         # λ₂, weight of each view's deviation from the common projection
mu: 1.0e-5         # first penalty μ
rho: 1.2           # growth of μ per iteration
max_iter: 200
tol: 1.0e-6        # on the largest residual entry
dtype: auto        # float32 for large data of about unit length, else float64
grid:
  lam1: [0.01, 0.1, 1.0]
