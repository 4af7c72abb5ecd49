# scikit-learn's digits, each tilted into one of four poses (unpaired; no download).
_target_: mvsub.load_dataset
name: digit_poses
title: Digit poses
split: per_class
about:
  samples: 1797
  classes: 10
  views: 4
  reader: digits.read_poses
  credit: Alpaydin and Kaynak; the UCI repository's Optical Recognition of Handwritten Digits
  terms: Distributed with scikit-learn
