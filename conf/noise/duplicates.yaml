# Copies of two samples are added, rate × n in all. They are not scored.
_target_: mvsub.DuplicateNoise
rate: 0.33
views: null # all; or some, by name or by number from 1
