# Paired views: each feature gets mean 0 and variance 1. Sparse views are not centred.
_target_: mvsub.ViewScaler
