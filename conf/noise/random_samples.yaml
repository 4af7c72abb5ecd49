# Samples of pure noise are added, rate × n in all. They are not scored.
_target_: mvsub.RandomSampleNoise
rate: 0.03
scale: 3.0 # standard deviations of each feature
views: null # all; or some, by name or by number from 1
