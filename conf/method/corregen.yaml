# CorreGen (Zhou et al., 2026): contrastive learning that infers which rows correspond.
_target_: mvsub.CorreGen
title: CorreGen
role: paper
n_clusters: null       # null: the number of classes
epochs: 200
warmup: 0.1            # the share of the epochs that trusts the given pairs
unweighted: 0.5        # and that in which all samples weigh the same
batch_size: 512
learning_rate: 1.0e-3
unmatched: 0.2         # ρ, the share that may stay without a partner
realign: true          # pair the rows anew before clustering
temperature: 0.5       # τ
momentum: 0.98         # of the target encoders
hidden_width: 1024
code_width: 128
scaling: zscore        # zscore | minmax | if_extreme | none
n_init: 10             # starts of k-means
n_stages: 11           # epochs at which the clusters are kept and scored
device: auto           # auto | cpu | cuda
grid:
  unmatched: [0.1, 0.2, 0.4]
