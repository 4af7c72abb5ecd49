# scikit-learn's 1797 digits in three feature views (paired; no download).
_target_: mvsub.data.sets.digits.load_digits
title: Digits
views: null  # all; or some of [pixels, profiles, fourier]
