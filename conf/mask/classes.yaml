# Random classes leave each training view. The test set keeps them.
_target_: mvsub.ClassMask
count: null # null: 10, or a fifth of the classes if there are fewer than 50
