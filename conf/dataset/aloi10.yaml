# 1079 photographs of 10 objects in four feature views (paired).
_target_: mvsub.load_dataset
name: aloi10
title: ALOI-10
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 1079
  classes: 10
  views: {colour1: features, colour2: features, similarity: features, Haralick: features}
  credit: Geusebroek et al.; features by Schubert and Zimek
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ZihanFang11/2023_DBONet_INS/70bd76ffacd5c2ad701762ce56369fd557081ab0/data/ALOI.mat
    sha256: e4b73bfe5cc6e5dceaf72a465765087dd9dcc3a8cb713012da40ec94f714bf6b
  notes:
    - These are ready features of ten objects. The images that the IMSL paper uses are aloi100.
