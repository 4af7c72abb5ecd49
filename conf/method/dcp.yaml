# DCP (Lin et al., 2022): codes that share their information and predict each other.
_target_: mvsub.DCP
title: DCP
role: paper
n_clusters: null            # null: the number of classes
epochs: 500
warmup: 0.2                 # the share of the epochs without the predictors
batch_size: 256
learning_rate: 1.0e-4
alpha: 9.0                  # α, weight of the entropies
prediction_weight: 0.1
reconstruction_weight: 0.1
hidden_width: 1024
code_width: 128
predictor_width: 128
scaling: if_extreme         # zscore | minmax | if_extreme | none
n_init: 10                  # starts of k-means
n_stages: 11                # epochs at which the clusters are kept and scored
device: auto                # auto | cpu | cuda
grid:
  code_width: [40, 64, 128]
