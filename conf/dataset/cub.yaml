# 600 birds of 10 species, with features of a photograph and of its captions (paired).
_target_: mvsub.load_dataset
name: cub
title: CUB
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 600
  classes: 10
  views: {GoogLeNet: features, doc2vec: features}
  credit: Wah et al., 2011; features by Zhang et al., 2019
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/UeharaSetsuYu/Multi-view-Datasets/03e5a826bd0659e1e5dab71864c81b589fe12f05/cub_googlenet_doc2vec_c10.mat
    sha256: 3ab7dc9917c520e6931fa3338cb9c6e8b2f6a4050ca8a25c97360e87d7bbfc3a
