# So many random samples of each class in each view train, and the others test.
_target_: mvsub.evaluation.splits.PerClassAndView
views: null # null: all
per_class: 10
