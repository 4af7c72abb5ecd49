# VITAL (He et al., 2024): variational contrastive learning for partially unaligned views.
_target_: mvsub.VITAL
title: VITAL
role: paper
n_clusters: null       # null: the number of classes
epochs: 100
finetune_epochs: 10    # further epochs, in which likely pairs count as positive
batch_size: 1024
learning_rate: 2.0e-3
finetune_rate: 1.0e-4
alpha: 0.1             # α, which lowers the weight of doubtful pairs
temperature: 0.4       # τ
hidden_width: 1024
code_width: 128
scaling: minmax        # zscore | minmax | if_extreme | none
n_init: 10             # starts of k-means
n_stages: 11           # epochs at which the clusters are kept and scored
device: auto           # auto | cpu | cuda
grid:
  temperature: [0.2, 0.4, 0.8]
