# 400 faces of 40 people in three feature views (paired).
_target_: mvsub.load_dataset
name: orl
title: ORL
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 400
  classes: 40
  views: {intensity: features, LBP: features, Gabor: features}
  widths: [4096, 3304, 6750]
  reader: faces.read_faces
  credit: Olivetti Research Laboratory; Samaria and Harter, 1994
  terms: Give credit to the laboratory
  source:
    url: https://raw.githubusercontent.com/NaimaBousnina/Watermarking-for-protected-fingerprint-authentication/c6c6d2da7ca08e6050c4d7140e44c7dab69565a3/ORL_64x64.mat
    sha256: 87e8b6a259f956dfa7052194f49bb20a4c59416bda4a60f53a2ce1b83f2b1a49
    alternatives: [ORL_mtv.mat]
