# The salient features of latent low-rank representation (Liu and Yan, 2011).
_target_: mvsub.LatLRR
title: LatLRR
role: paper
lam: 0.4        # λ, weight of the sparse error
mu: 1.0e-6      # first penalty μ
rho: 1.5        # growth of μ per iteration
max_iter: 1000
tol: null       # on the largest residual entry; null: 1e-6, or 0.005 in float32
dtype: auto     # float32 for large data of about unit length and tol: null, else float64
grid:
  lam: [0.04, 0.4, 4.0]
