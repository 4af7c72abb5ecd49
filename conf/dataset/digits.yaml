# scikit-learn's 1797 digits in three feature views (paired; no download).
_target_: mvsub.load_dataset
name: digits
title: Digits
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 1797
  classes: 10
  views: {pixels: features, profiles: features, fourier: features}
  reader: digits.read_digits
  credit: Alpaydin and Kaynak; the UCI repository's Optical Recognition of Handwritten Digits
  terms: Distributed with scikit-learn
  notes:
    - "A demonstration set: its views are simple features of scikit-learn's digits."
