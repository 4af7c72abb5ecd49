# The control for wrongly paired views: auto_classify on the first view alone.
_target_: mvsub.FirstViewClassifier
title: First view alone
role: control
preprocess: none  # it reads each kind itself
