# 165 faces of 15 people in the three feature views that papers use (paired).
_target_: mvsub.load_dataset
name: yale_mtv
title: Yale (papers' features)
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 165
  classes: 15
  views: {intensity: features, LBP: features, Gabor: features}
  widths: [4096, 3304, 6750]
  credit: Belhumeur, Hespanha and Kriegman, 1997
  terms: For research, with credit; not to be redistributed as part of a larger database
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/Yale.mat
    mirrors:
      - https://media.githubusercontent.com/media/mvresearch/multiview-dataset/a7e417b498f11625430e37b804e8e22bc1944878/dataset/Yale.mat
    sha256: ea2f1fe6b3da152245e5140e764f03d1dedd198b52f9f93d5e16118c76f5c154
    alternatives: [yale_mtv.mat, Yale_mtv.mat]
