# This share of each view's rows get Gaussian noise.
_target_: mvsub.GaussianNoise
rate: 0.2
scale: 1.0 # standard deviations of each feature
views: null # all; or some, by name or by number from 1
