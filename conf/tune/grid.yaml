# Search the method's grid inside each repeat, without test labels.
_target_: mvsub.GridSearch
grid: null # null: the `grid` of the method's YAML
folds: 3
oracle: false # also score every grid point on the test set, for `mvsub report --oracle`
