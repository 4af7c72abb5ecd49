# Robust multi-view subspace learning through dual low-rank decompositions (Ding and Fu, 2016).
_target_: mvsub.RMSL
title: RMSL
role: paper
n_components: 100  # p
alpha: 100.0       # α, weight of the graph term
lam: 0.01          # λ, weight of the sparse error
mu: 0.1            # first penalty μ
rho: 1.1           # growth of μ per iteration
max_iter: 100
tol: 1.0e-8        # on the residual's largest row sum
grid:
  alpha: [1.0, 10.0, 100.0]
