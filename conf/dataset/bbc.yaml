# 685 news articles on 5 topics, each cut into four text views (paired).
_target_: mvsub.load_dataset
name: bbc
title: BBC
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 685
  classes: 5
  views: {segment1: counts, segment2: counts, segment3: counts, segment4: counts}
  credit: Greene and Cunningham
  terms: The articles belong to the BBC; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/BBC4view.mat
    sha256: b319f3887f068064c8608753fcc9e49b8d437b025266f52f47b1b39c44f01500
