# 400 faces of 40 people in the three feature views that papers use (paired).
_target_: mvsub.load_dataset
name: orl_mtv
title: ORL (papers' features)
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 400
  classes: 40
  views: {intensity: features, LBP: features, Gabor: features}
  widths: [4096, 3304, 6750]
  credit: Olivetti Research Laboratory; Samaria and Harter, 1994
  terms: Give credit to the laboratory
  source:
    url: https://media.githubusercontent.com/media/mvresearch/multiview-dataset/a7e417b498f11625430e37b804e8e22bc1944878/dataset/ORL.mat
    sha256: d369fd2e538ec853625f08cbb9c894db632589f0a6d66159569ba835b1d3b2dd
    alternatives: [ORL_mtv.mat]
