"""Square roots of skewed features. In histograms and intensities, noise grows with the value."""

import numpy as np

from mvsub.numerics.arrays import Array, Mask
from mvsub.numerics.scaling import z_score

# A feature with two values is as skewed as its root, up to rounding.
_MARGIN = 1e-6


def worth_a_root(X: Array) -> Mask:
    """The features that are never negative, and whose roots are less skewed than they are."""
    is_evened = _skewness(np.sqrt(np.abs(X))) < _skewness(X) - _MARGIN
    return is_evened & (X.min(axis=0) >= 0)


def with_roots(X: Array, rooted: Mask | None) -> Array:
    """X with signed roots in these columns, since a new sample may be negative."""
    if rooted is None or not rooted.any():
        return X
    return np.where(rooted, np.copysign(np.sqrt(np.abs(X), dtype=np.float64), X), X)


def _skewness(X: Array) -> Array:
    Z = z_score(X)
    return np.abs(np.einsum("ij,ij,ij->j", Z, Z, Z)) / len(Z)
