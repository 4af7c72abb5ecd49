# So many random samples of each class in each view train, and the others test.
_target_: mvsub.PerClassAndView
views: null # null: all
per_class: 10
