# 7200 images of ALOI's first 100 objects in four ranges of angle (unpaired).
_target_: mvsub.load_dataset
name: aloi100
title: ALOI-100
split: v1v2
about:
  samples: 7200
  classes: 100
  views: 4
  reader: turntable.read_turntable
  credit: Geusebroek, Burghouts and Smeulders, IJCV 61(1), 2005
  terms: Reportedly for scientific research
  source:
    url: https://aloi.science.uva.nl/tars/aloi_grey_red4_view.tar
    md5: 0347be95470dbb22cc02e441d8b7e956  # second-hand
    alternatives: [aloi100_64x64_grey.npz]
    images: '(?:^|/)(100|[1-9]\d?)_r(\d+)\.png$'
  notes:
    - The objects are numbers 1 to 100 of ALOI's 1000; papers may use other ones.
