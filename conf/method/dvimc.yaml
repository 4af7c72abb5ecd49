# DVIMC (Xu et al., 2024): a variational autoencoder with one Gaussian per cluster.
_target_: mvsub.DVIMC
title: DVIMC
role: paper
n_clusters: null       # null: the number of classes
pretrain_epochs: 200   # a plain autoencoder per view
epochs: 300            # variational
batch_size: 256
learning_rate: 5.0e-4
pretrain_rate: 1.0e-3
prior_rate: 0.05       # learning rate of the mixture
alpha: 20.0            # α, weight of the coherence between the views
added_density: 0.0     # the authors' program adds 1.0e-10, which can merge the clusters
hidden_width: 500
code_width: 10
scaling: zscore        # zscore | minmax | if_extreme | none
n_init: 10             # starts of k-means
n_stages: 11           # epochs at which the clusters are kept and scored
device: auto           # auto | cpu | cuda
grid:
  alpha: [5.0, 10.0, 20.0]
