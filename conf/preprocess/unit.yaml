# Unit length, on all features.
_target_: mvsub.UnitLength
