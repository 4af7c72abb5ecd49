# 7200 images of 100 objects in four ranges of angle (unpaired).
_target_: mvsub.load_dataset
name: coil100
title: COIL-100
split: v1v2
about:
  samples: 7200
  classes: 100
  views: 4
  reader: turntable.read_turntable
  credit: Nene, Nayar and Murase, Columbia University, report CUCS-006-96
  terms: Reportedly for non-commercial research
  source:
    url: https://www.cs.columbia.edu/CAVE/databases/SLAM_coil-20_coil-100/coil-100/coil-100.zip
    sha256: fcb4b8b01c0778f416d8d7a09f45082c4f7075cc74743dcddd5c44307bd4afe7  # second-hand
    alternatives: [coil100_64x64_grey.npz]
    images: '(?:^|/)obj(100|[1-9]\d?)__(\d+)\.png$'
