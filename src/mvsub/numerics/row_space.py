"""A data matrix in the coordinates of its principal axes. Samples are columns in the result."""

import numpy as np

from mvsub.numerics.arrays import EPS, Array, Matrix, dense


def row_space(X: Matrix) -> tuple[Array, Array]:
    """σ and Vᵀ of Xᵀ = U·diag(σ)·Vᵀ for samples in the rows of X, without null directions.

    The r×n matrix diag(σ)·Vᵀ has the inner products of the samples. Unlike `truncated_svd`, this
    drops only what is rounding error, so a solver's iterates stay as they were.
    """
    n, d = X.shape
    if d < n:
        V, sigma, _ = np.linalg.svd(dense(X), full_matrices=False)
        kept = sigma > n * EPS * sigma[0]
        return sigma[kept], np.ascontiguousarray(V.T[kept])
    squares, V = np.linalg.eigh(dense(X @ X.T))
    kept = np.flatnonzero(squares > n * EPS * squares[-1])[::-1]
    return np.sqrt(squares[kept]), np.ascontiguousarray(V.T[kept])


def row_space_coordinates(X: Matrix, min_rows: int = 1) -> Array:
    """diag(σ)·Vᵀ of `row_space`, with rows of zeros added to reach `min_rows`."""
    sigma, Vt = row_space(X)
    return np.pad(sigma[:, None] * Vt, ((0, max(min_rows - len(sigma), 0)), (0, 0)))
