# As by_kind, for methods with no scaling of their own.
_target_: mvsub.ByKind
features: zscore  # other views are z-scored, and get a mean squared length of 1
