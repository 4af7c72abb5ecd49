# Our variant of IMSL: whitened input, a regression start and a proximal step for P.
_target_: mvsub.StableIMSL
title: Stable IMSL
role: variant
n_components: 100  # p, capped at the rank of the data
lam: 0.01  # λ, weight of the sparse error
alpha: 0.01  # α, weight of the graph term
class_neighbors: 5  # k₁, neighbours of the same class
view_neighbors: 10  # k₂, neighbours of the same view and another class
mu: 1.0e-6  # first penalty
rho: 1.3  # growth of the penalty per iteration
ridge: 1.0  # holds P to its last value
damping: 0.3  # share of the mean variance that whitening adds to each axis
max_iter: 50  # iterations at most
tol: 1.0e-6  # stop once no residual has an entry this large
latent: true  # false drops the latent factor L
dual: true  # false drops the view part Z_v and its graph
keep_path: false  # true keeps every iteration's projection
dtype: float64  # auto is float32 for large data of about unit length: faster, less accurate
grid:
  n_components: [50, 100, 200]
  alpha: [0.001, 0.01, 0.1]
