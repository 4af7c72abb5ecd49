# 2000 handwritten digits in six feature views (paired).
_target_: mvsub.load_dataset
name: hw
title: HW
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 2000
  classes: 10
  views: {PIX: features, FOU: features, FAC: features, ZER: features, KAR: features, MOR: features}
  credit: Duin; the UCI repository's Multiple Features
  terms: Reportedly CC BY 4.0
  source:
    url: https://raw.githubusercontent.com/zskong/Multi-view-data/7e06a445cc6867cf1c6574b0d49e461eceac404a/data/handwritten.mat
    sha256: 4f3a2e66292dce4cee3f1627c92c789cedaf05b7d6b831edb12ced9065a067d6
