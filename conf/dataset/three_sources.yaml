# 169 news stories on 6 topics, as three outlets told them (paired).
_target_: mvsub.load_dataset
name: three_sources
title: 3Sources
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 169
  classes: 6
  views: {BBC: counts, Guardian: counts, Reuters: counts}
  credit: Greene and Cunningham, 2009
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/3Sources.mat
    sha256: 8a94f0e554c5782bc87561314f1bad8ca206910125734f4dbe2492956528c9ae
