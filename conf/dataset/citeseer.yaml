# 3312 papers in 6 fields, with their citation graph and their words (paired).
_target_: mvsub.load_dataset
name: citeseer
title: CiteSeer
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 3312
  classes: 6
  views: {citations: graph, words: counts}
  credit: Sen et al., 2008
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/CiteSeer.mat
    sha256: ca42d050f27aa0ae5d23855e93aa8b3bec4fb73ac6487b56c2ea6042d11cd77b
