# This share of each view's cells become values far from their feature's mean.
_target_: mvsub.OutlierNoise
rate: 0.005
scale: 200.0 # standard deviations of each feature
views: null # all; or some, by name or by number from 1
