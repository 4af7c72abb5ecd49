"""Fisherfaces (Belhumeur, Hespanha and Kriegman, 1997), step by step."""

import numpy as np

from literal.operators import unit
from mvsub.numerics.arrays import Array, Indices


def fisherfaces(X: Array, labels: Indices) -> Array:
    """Call as `fisherfaces(X, labels)` with X of shape d×n; returns P, one direction per column."""
    X = X - X.mean(axis=1, keepdims=True)
    classes, sizes = np.unique(labels, return_counts=True)
    U, sigma, _ = np.linalg.svd(X, full_matrices=False)
    rank = min(int(np.sum(sigma**2 > 1e-10 * sigma[0] ** 2)), len(labels) - len(classes))
    whitening = (U / sigma)[:, :rank]
    T = whitening.T @ X
    B = np.column_stack([T[:, labels == label].mean(axis=1) for label in classes]) * np.sqrt(sizes)
    Q, separation, _ = np.linalg.svd(B, full_matrices=False)
    return unit(whitening @ Q[:, separation >= 1e-3][:, : len(classes) - 1])
