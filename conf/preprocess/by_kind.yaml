# Paired views: counts get term weights and unit length, and a sparse graph is read as features.
_target_: mvsub.ByKind
features: keep  # other views stay as they are, for the method's own scaling
