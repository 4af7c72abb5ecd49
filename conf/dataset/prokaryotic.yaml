# 551 species of microbe in 4 classes, in three views of principal scores (paired).
_target_: mvsub.load_dataset
name: prokaryotic
title: Prokaryotic
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 551
  classes: 4
  views: {genes: features, proteome: features, text: features}
  credit: Brbić et al., 2016
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/Prokaryotic.mat
    sha256: 20471598a8c819fb35e94f102cda4300a3b4f2cd185d3cbe0ea06e0349a7ed7c
