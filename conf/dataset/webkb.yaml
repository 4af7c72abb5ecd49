# 1051 web pages of 2 kinds, with the words of the links to each and its own (paired).
_target_: mvsub.load_dataset
name: webkb
title: WebKB
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 1051
  classes: 2
  views: {anchor: counts, page: counts}
  credit: Blum and Mitchell, 1998
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/WebKB.mat
    sha256: a1a3e7c50dac79ade224d556e1ff371a190fbb56c174eadfe05bad74bcec52ea
  notes:
    - Five rows of each view are all zero. They count as empty documents, not as missing views.
