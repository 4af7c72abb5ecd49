# This share of the rows is shuffled in every view but the first, and a method is told which.
_target_: mvsub.UnalignedPairing
rate: 0.5
views: null # all but the first; or some, by name or by number from 1
