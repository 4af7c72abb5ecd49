# Unit length, centred, then the leading principal axes of the training samples.
_target_: mvsub.methods.preprocessing.PrincipalAxes
n_axes: 300
