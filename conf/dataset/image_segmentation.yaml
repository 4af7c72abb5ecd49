# 2310 patches of outdoor photographs in 7 classes, by shape and colour (paired).
_target_: mvsub.load_dataset
name: image_segmentation
title: Image segmentation
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 2310
  classes: 7
  views: {shape: features, colour: features}
  credit: Vision Group, University of Massachusetts; the UCI repository
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/Liuzhenjiao123/multiview-data-sets/b435671847cbbb09830664c357d6e1c8a4d402cb/mul_image_segmentation.mat
    sha256: 5a584ae37bc890b13b2b3e8f18b623b7a0dd02234adfee68294d267636efdbaa
  notes:
    - About a tenth of the rows repeat another, and one column is constant.
    - 47 rows of colour are all zero. They count as black patches, not as missing views.
