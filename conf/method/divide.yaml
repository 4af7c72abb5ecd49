# DIVIDE (Lu et al., 2024): contrastive learning, with positives from random walks.
_target_: mvsub.DIVIDE
title: DIVIDE
role: paper
n_clusters: null       # null: the number of classes
epochs: 200
warmup: 0.5            # the share of the epochs without the walk
batch_size: 1024
learning_rate: 2.0e-3
walk_steps: 5
temperature: 0.5       # τ
momentum: 0.98         # of the target encoders
hidden_width: 1024
code_width: 128
scaling: zscore        # zscore | minmax | if_extreme | none
n_init: 10             # starts of k-means
n_stages: 11           # epochs at which the clusters are kept and scored
device: auto           # auto | cpu | cuda
grid:
  temperature: [0.2, 0.5, 1.0]
