# scikit-learn's digits, each tilted into one of four poses (unpaired; no download).
_target_: mvsub.data.sets.digits.load_digit_poses
title: Digit poses
split: per_class
