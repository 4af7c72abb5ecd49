# As by_kind_zscore, for methods that cut a graph of nearest neighbours.
_target_: mvsub.ByKind
features: zscore
n_axes: 16  # counts and sparse graphs are reduced to this many principal axes
