"""Experiments and estimators for multi-view subspace learning."""
