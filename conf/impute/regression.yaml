# A missing view is predicted from the sample's other views by ridge regression.
_target_: mvsub.methods.imputation.ViewImputer
strategy: regression
