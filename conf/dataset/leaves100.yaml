# 1600 leaves of 100 plant species in three feature views (paired).
_target_: mvsub.load_dataset
name: leaves100
title: 100Leaves
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 1600
  classes: 100
  views: {margin: features, shape: features, texture: features}
  credit: Mallah, Cope and Orwell, 2013; the UCI repository
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/100Leaves.mat
    sha256: 4af6d9f6588a720df763580d273dc08014476ac5f64570b0bada8b63b9952f45
