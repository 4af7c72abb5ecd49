# A missing view becomes the mean of that view.
_target_: mvsub.ViewImputer
strategy: mean
