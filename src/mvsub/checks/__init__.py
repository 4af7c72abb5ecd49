"""`check_estimator`: whether a method keeps the promises that the runner relies on."""
