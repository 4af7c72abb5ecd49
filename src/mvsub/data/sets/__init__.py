"""Loaders of the named data sets."""
