"""The dense harmonic solve of the semi-supervised transcriptions."""

import numpy as np

from mvsub.numerics.arrays import Array, Indices


def indicator(labels: Indices) -> Array:
    """One-hot rows for the labelled samples, and zeros where the label is -1."""
    return (labels[:, None] == np.arange(labels.max() + 1)).astype(float)


def harmonic(L: Array, labels: Indices) -> Array:
    """F_l = Y and F_u = −L_uu⁻¹·L_ul·Y. Every connected component needs a label."""
    known, free = labels >= 0, labels < 0
    F = indicator(labels)
    F[free] = -np.linalg.solve(L[np.ix_(free, free)], L[np.ix_(free, known)] @ F[known])
    return F
