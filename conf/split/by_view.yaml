# Recognition across views: the named views train, and the others test.
_target_: mvsub.ByView
train_views: ???
