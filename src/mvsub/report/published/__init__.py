"""Figures from the literature, kept apart from measured ones."""
