"""Splits for other programs, and their predictions as records."""
