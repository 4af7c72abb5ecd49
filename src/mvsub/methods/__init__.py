"""The methods, as scikit-learn estimators: one module each."""
