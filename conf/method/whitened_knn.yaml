# The classifier after damped whitening, which uses no labels.
_target_: mvsub.WhitenedKNN
title: Whitened k-NN
role: control
damping: 0.3  # share of the mean variance that is added to each axis
grid:
  damping: [0.03, 0.3, 3.0]
