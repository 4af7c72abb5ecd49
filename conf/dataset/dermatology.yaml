# 358 patients with 6 skin diseases, in two tables of findings (paired).
_target_: mvsub.load_dataset
name: dermatology
title: Dermatology
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 358
  classes: 6
  views: {clinical: features, histopathological: features}
  credit: Ilter and Güvenir, 1998; the UCI repository
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/Tracesource/RCAGL/f7947ce721c4252950ea747955888a1297aa1c3f/datasets/Dermatology.mat
    sha256: 9a4e35485b5f0c99eb5175415144ac84baf2db0741d25a3c5290f86b7b0c1b7e
