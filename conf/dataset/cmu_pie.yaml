# 11,554 faces of 68 people in five poses (unpaired).
_target_: mvsub.load_dataset
name: cmu_pie
title: CMU-PIE
split: task1
about:
  samples: 11554
  classes: 68
  views: 5
  reader: pie.read_pie
  credit: Sim, Baker and Bsat, Carnegie Mellon University
  terms: None known to us; treat as for research only
  source:
    url: https://github.com/Zavier-Ong/EE5907-Pattern-Recognition-P2/archive/06b85b2b480b2d14eca3d26bf60666063be9d764.zip
    filename: PIE.zip
    alternatives: [PIE05.mat, PIE07.mat, PIE09.mat, PIE27.mat, PIE29.mat, PIE.tar.gz]
    images: '(?:^|/)(?:PIE|cmu_pie)/(\d+)/(\d+)\.jpg$'
