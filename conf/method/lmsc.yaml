# Latent multi-view subspace clustering (Zhang et al., 2017).
_target_: mvsub.LMSC
title: LMSC
role: paper
n_clusters: null       # null: the number of classes
lam: 0.1               # λ, weight of the nuclear norm
n_components: 100      # K, latent features
exact_h_step: false    # true drops the minus sign of the authors' H step
max_iter: 100          # most iterations
tol: 1.0e-6            # stop on the residuals' largest row sum
grid:
  lam: [0.01, 0.1, 1.0, 10.0]
