# Large-scale multi-view subspace clustering (Kang et al., 2020).
_target_: mvsub.LMVSC
title: LMVSC
role: paper
preprocess: by_kind_zscore
n_clusters: null  # null: the number of classes
n_anchors: 50     # m, anchors of each view; at least n_clusters are used
alpha: 1.0        # α, weight of the mixtures' squared norm
grid:
  n_anchors: [1, 50, 100]  # 1: as many as there are clusters
  alpha: [0.01, 1.0, 100.0]
