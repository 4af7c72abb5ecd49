# 544 sports articles on 5 topics in two sparse text views (paired).
_target_: mvsub.load_dataset
name: bbcsport
title: BBCSport
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 544
  classes: 5
  views: {segment1: counts, segment2: counts}
  credit: Greene and Cunningham
  terms: The articles belong to the BBC; treat as for research only
  source:
    url: https://raw.githubusercontent.com/taozh2017/DSS-MSC/17d9ec8dc3259cbe997fb711b237811c696cf3e3/data/bbcsport-mtv.mat
    sha256: 4b7f3c77edc49b904f4ce8644e0b63b6eaf4a8de330b642f99d2584425407a9e
