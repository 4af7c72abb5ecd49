# Clustering: no label is shown, and every sample that has one is scored.
_target_: mvsub.NoSplit
