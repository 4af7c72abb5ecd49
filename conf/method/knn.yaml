# No learning: the classifier alone, on the preprocessed samples.
_target_: mvsub.methods.recognition.knn.KNN
title: k-NN
role: control
