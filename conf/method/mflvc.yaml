# MFLVC (Xu et al., 2022): autoencoders, with contrastive features and labels on top.
_target_: mvsub.MFLVC
title: MFLVC
role: paper
n_clusters: null        # null: the number of classes
pretrain_epochs: 200    # autoencoders alone
epochs: 50              # contrastive
finetune_epochs: 50     # steps towards the clusters of k-means
batch_size: 256
learning_rate: 3.0e-4
temperature: 0.5        # τ between features
label_temperature: 1.0  # τ between clusters
hidden_width: 500
code_width: 512
feature_width: 128
scaling: minmax         # zscore | minmax | if_extreme | none
n_init: 100             # starts of k-means
n_stages: 11            # epochs at which the clusters are kept and scored
device: auto            # auto | cpu | cuda
grid:
  epochs: [10, 50, 100]
