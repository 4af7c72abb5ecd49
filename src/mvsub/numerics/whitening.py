"""Damped whitening. Samples are rows."""

from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Array
from mvsub.numerics.subspaces import truncated_svd


@dataclass(frozen=True)
class Whitening:
    """Divides each principal axis by √(its variance + damping × the axes' mean variance)."""

    mean: Array
    axes: Array
    gains: Array

    @classmethod
    def fit(cls, X: Array, damping: float) -> "Whitening":
        mean = X.mean(axis=0)
        _, sigma, axes = truncated_svd(X - mean)
        variances = sigma**2 / len(X)
        return cls(mean, axes, 1 / np.sqrt(variances + damping * variances.mean()))

    def apply(self, X: Array) -> Array:
        """The whitened rows, in X's own coordinates and of unit length."""
        return normalize((X - self.mean) @ self.axes * self.gains) @ self.axes.T
