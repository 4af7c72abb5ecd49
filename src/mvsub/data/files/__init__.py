"""Readers of a user's own files: .mat, .npz, tables, images and folds."""
