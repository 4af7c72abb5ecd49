# 165 faces of 15 people in three feature views (paired).
_target_: mvsub.load_dataset
name: yale
title: Yale
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 165
  classes: 15
  views: {intensity: features, LBP: features, Gabor: features}
  widths: [4096, 3304, 6750]
  reader: faces.read_faces
  credit: Belhumeur, Hespanha and Kriegman, 1997
  terms: For research, with credit; not to be redistributed as part of a larger database
  source:
    url: https://raw.githubusercontent.com/BrentGlassman/Data-Science-Projects/549ce5b25f842a35510e45df761e940f6cd21b84/Yale_64x64.mat
    sha256: 315433db65209b636ea80f55f921662d6173a5757c9e99ec8b3daea6da2a8233
    alternatives: [yale_mtv.mat, Yale_mtv.mat]
