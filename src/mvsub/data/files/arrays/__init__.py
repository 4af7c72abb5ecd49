"""Readers of .mat, .npz and .npy files: views, labels, presence and folds."""
