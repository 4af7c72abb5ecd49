"""Data containers, file readers and the catalogue of data sets."""
