# A random half of each class trains, and the other half tests.
_target_: mvsub.LabelRatio
label_ratio: 0.5
