# A missing view becomes the mean of that view.
_target_: mvsub.methods.imputation.ViewImputer
strategy: mean
