# No learning: the classifier alone, on the preprocessed samples.
_target_: mvsub.KNN
title: k-NN
role: control
