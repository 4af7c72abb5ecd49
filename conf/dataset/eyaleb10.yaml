# 640 faces of 10 people under changing light, in three feature views (paired).
_target_: mvsub.load_dataset
name: eyaleb10
title: EYaleB-10
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 640
  classes: 10
  views: {intensity: features, descriptor1: features, descriptor2: features}
  credit: Georghiades, Belhumeur and Kriegman, 2001
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/HdTgon/Multi-view-datasets/9613644a5bd99a15e2ad0d2f354de774ce13a025/EYaleB10_mtv.mat
    sha256: 7bb6404f7660da088ecb59146fc8bda00279a84d97cc87beb2620b29b20a545a
  notes:
    - Most papers use another file, of 650 samples. The two descriptors are undocumented.
