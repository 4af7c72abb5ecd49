# Linear discriminant analysis with a ridge on the within-class scatter.
_target_: mvsub.ShrinkageLDA
title: Shrinkage LDA
role: control
n_components: 100  # capped at the number of classes less one
shrinkage: 0.1  # the ridge, as a share of the scatter's mean eigenvalue
grid:
  shrinkage: [0.01, 0.1, 1.0]
