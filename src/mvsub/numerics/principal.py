"""Principal coordinates. Samples are rows."""

import numpy as np

from mvsub.numerics.arrays import Array
from mvsub.numerics.subspaces import truncated_svd


def principal_coordinates(X: Array, n_axes: int | None = None) -> tuple[Array, Array]:
    """The centred samples on their leading principal axes of non-zero variance, and those axes.

    Samples that all coincide get one axis of zeros, so that callers need no special case.
    """
    centred = X - X.mean(axis=0)
    if np.linalg.norm(centred) <= 1e-12 * np.linalg.norm(X):
        return np.zeros((len(X), 1)), np.zeros((X.shape[1], 1))
    U, sigma, axes = truncated_svd(centred, n_axes)
    return U * sigma, axes
