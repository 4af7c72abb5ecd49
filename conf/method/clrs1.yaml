# Collective low-rank subspace (Ding and Fu, 2018), with the nuclear norm on the projection.
_target_: mvsub.CLRS
title: CLRS1
role: paper
n_components: 100  # p
low_rank: true     # κ, whether P has a nuclear norm
gamma: 10.0        # γ, weight of the class term
lam: 0.001         # λ, weight of the errors and of each view's deviation from P
mu: 0.1            # first penalty μ
rho: 1.1           # growth of μ per iteration
max_iter: 10       # there is no convergence test
grid:
  gamma: [1.0, 10.0, 100.0]
