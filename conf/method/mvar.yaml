# MVAR: a robust linear regression per view onto shared labels.
_target_: mvsub.MVAR
title: MVAR
role: paper
lam: 1000.0               # λ, ridge penalty; depends on the scale of the features
r: 2.0                    # exponent of the view weights; larger is more equal
labelled_weight: 10000.0  # weight of a labelled sample; an unlabelled one has 1
max_iter: 29              # iterations, all of which run
grid:
  lam: [10.0, 1000.0, 100000.0]
