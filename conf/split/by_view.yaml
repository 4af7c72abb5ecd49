# Recognition across views: the named views train, and the others test.
_target_: mvsub.evaluation.splits.ByView
train_views: ???
