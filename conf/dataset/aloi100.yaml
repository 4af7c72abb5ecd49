# 7200 images of ALOI's first 100 objects in four ranges of angle (unpaired).
_target_: mvsub.data.sets.turntable.load_aloi100
title: ALOI-100
split: v1v2
about:
  samples: 7200
  classes: 100
  views: 4
  credit: Geusebroek, Burghouts and Smeulders, IJCV 61(1), 2005
  terms: Reportedly for scientific research
  source:
    url: https://aloi.science.uva.nl/tars/aloi_grey_red4_view.tar
    alternatives: [aloi100_64x64_grey.npz]
    images: '(?:^|/)(100|[1-9]\d?)_r(\d+)\.png$'
