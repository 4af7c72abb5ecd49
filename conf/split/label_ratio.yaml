# floor(label_ratio × class size) random samples of each class keep their labels; at least one.
_target_: mvsub.LabelRatio
label_ratio: 0.1
