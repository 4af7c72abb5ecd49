# Unit length, on all features.
_target_: mvsub.methods.preprocessing.UnitLength
