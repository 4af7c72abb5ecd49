# Unit length, centred, then the leading principal axes of the training samples.
_target_: mvsub.PrincipalAxes
n_axes: 300
