"""From what a user passes to an estimator, pandas objects included, to plain aligned arrays."""
