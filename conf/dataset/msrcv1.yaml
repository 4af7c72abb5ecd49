# 210 photographs of 7 kinds of object in up to five feature views (paired).
_target_: mvsub.load_dataset
name: msrcv1
title: MSRCv1
views: [CM, GIST, LBP, CENTRIST]  # the SMCC paper's four; null for all, which adds HOG
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 210
  classes: 7
  views: {CM: features, HOG: features, GIST: features, LBP: features, CENTRIST: features}
  credit: Microsoft Research Cambridge
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/sudalvxin/2019-PR-Sparse-Multi-view-clustering/69e77781ebf6fdfde0ba90e33c3d8da6321df507/Data/MSRC.mat
    sha256: b73b47fc8e729b9ef492364b569f3af950bbc53d522ce588e0970f8cfbf40ea6
