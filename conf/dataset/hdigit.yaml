# 10000 pairs of handwritten digits, one from MNIST and one from USPS (paired).
_target_: mvsub.load_dataset
name: hdigit
title: Hdigit
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 10000
  classes: 10
  views: {MNIST: features, USPS: features}
  credit: LeCun et al.; Hull, 1994
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ZihanFang11/MultiviewOMix_ACMMM2025/b2796f0694b258dfcb3afbbd69698153756ad11c/data/Hdigit.mat
    sha256: e1dbd0f77d3050039be50cb81afc9af991e491acc80de7056e23fde0f9d34ce6
  notes:
    - A sample's two views are different images, which were paired because they show the same digit.
