# A missing view is predicted from the sample's other views by ridge regression.
_target_: mvsub.ViewImputer
strategy: regression
