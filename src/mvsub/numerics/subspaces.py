"""Orthonormal bases and principal axes."""

import numpy as np
from scipy import linalg

from mvsub.numerics.arrays import EPS, Array, Matrix, max_abs
from mvsub.numerics.products import gram

# A Gram matrix squares the condition number. Above this ratio of its extreme eigenvalues, the
# singular vectors that it gives are orthonormal to about 1e-12.
_WELL_CONDITIONED = 1e-4


def column_signs(U: Array) -> Array:
    """The ±1 per column that makes its entry of largest magnitude positive."""
    peaks = U[np.abs(U).argmax(axis=0), np.arange(U.shape[1])]
    return np.where(peaks < 0, -1, 1).astype(np.result_type(U, np.float32))


def polar(A: Array) -> Array:
    """UVᵀ from A = UΣVᵀ: the nearest matrix with orthonormal columns, or rows if A is wide."""
    U, _, Vt = np.linalg.svd(A, full_matrices=False)
    return U @ Vt


def quick_polar(A: Array, accuracy: float = 1e-10) -> Array:
    """`polar`, as (AAᵀ)^(−½)·A where A is conditioned well enough for that to reach `accuracy`."""
    if A.shape[0] > A.shape[1]:
        return quick_polar(A.T, accuracy).T
    squares, U = np.linalg.eigh(A @ A.T)
    if accuracy * squares[0] <= EPS * squares[-1]:
        return polar(A)
    return ((U / np.sqrt(squares)) @ U.T) @ A


def left_singular_basis(A: Array) -> Array:
    """U from A = UΣVᵀ, by decreasing σ and with repeatable signs."""
    U = thin_svd(A)[0]
    return U * column_signs(U)


def thin_svd(A: Array) -> tuple[Array, Array, Array]:
    """U, σ and Vᵀ of A = U·diag(σ)·Vᵀ, through AᵀA if A is tall and well conditioned."""
    if A.shape[0] >= 2 * A.shape[1] and 1e-100 < max_abs(A) < 1e100:
        squares, V = np.linalg.eigh(A.T @ A)
        if squares[0] > _WELL_CONDITIONED * squares[-1]:
            sigma, V = np.sqrt(squares[::-1]), V[:, ::-1]
            return A @ (V / sigma), sigma, np.ascontiguousarray(V.T)
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    return U, sigma, Vt


def leading_eigenpairs(S: Array, count: int) -> tuple[Array, Array]:
    """The `count` largest eigenvalues of the symmetric S, descending, and their vectors."""
    size = len(S)
    count = min(count, size)
    # Solving for a subset pays only when it is small.
    if 8 * count < size:
        values, vectors = linalg.eigh(S, subset_by_index=(size - count, size - 1))
    else:
        values, vectors = np.linalg.eigh(S)
    values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    return values, vectors * column_signs(vectors)


def gram_eigenpairs(A: Matrix, max_rank: int | None = None) -> tuple[Array, Array]:
    """σ² and V of A ≈ U·diag(σ)·Vᵀ, from AᵀA and without components with σ² < 1e-10·σ₁²."""
    squares, V = leading_eigenpairs(gram(A.T), max_rank or min(A.shape))
    kept = squares > max(1e-10 * squares[0], 0)
    return squares[kept], V[:, kept]


def truncated_svd(X: Matrix, max_rank: int | None = None) -> tuple[Array, Array, Array]:
    """U, σ and V of X ≈ U·diag(σ)·Vᵀ, through the smaller Gram matrix.

    Components with σ² < 1e-10·σ₁² are dropped. The columns of V have repeatable signs.
    """
    tall = X.shape[0] >= X.shape[1]
    A = X if tall else X.T
    squares, short = gram_eigenpairs(A, max_rank)
    sigma = np.sqrt(squares)
    long = A @ (short / sigma)
    U, V = (long, short) if tall else (short, long)
    signs = column_signs(V)
    return U * signs, sigma, V * signs


def principal_coordinates(X: Array, n_axes: int | None = None) -> tuple[Array, Array]:
    """The centred rows on their leading principal axes of non-zero variance, and those axes.

    Samples that all coincide get one axis of zeros, so that callers need no special case.
    """
    centred = X - X.mean(axis=0)
    if np.linalg.norm(centred) <= 1e-12 * np.linalg.norm(X):
        return np.zeros((len(X), 1)), np.zeros((X.shape[1], 1))
    U, sigma, axes = truncated_svd(centred, n_axes)
    return U * sigma, axes
