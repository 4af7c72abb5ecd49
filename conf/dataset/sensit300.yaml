# 300 vehicles of 3 types, recorded by two kinds of sensor (paired).
_target_: mvsub.load_dataset
name: sensit300
title: SensIT
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 300
  classes: 3
  views: {acoustic: features, seismic: features}
  credit: Duarte and Hu, 2004
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/Liuzhenjiao123/multiview-data-sets/b435671847cbbb09830664c357d6e1c8a4d402cb/sensIT300.mat
    sha256: 23496f83fce6b43f6a424b8643761c5d159d1f6a6c32d6f0c78098d655776c31
  notes:
    - The file does not say which view is which, so the order of the two names is assumed.
