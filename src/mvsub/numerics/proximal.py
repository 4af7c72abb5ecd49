"""Proximal operators: each returns the X that minimises t·penalty(X) + ½‖X − A‖²."""

import numpy as np
from scipy import linalg

from mvsub.numerics.arrays import Array

# A Gram matrix squares the condition number. Down to this ratio of threshold to ‖A‖_F,
# thresholding through it stays accurate to about 1e-9·‖A‖_F.
GRAM_LIMIT = 1e-7
# The same for eigenvalues, by the bytes of a number. Single precision keeps about 1e-4·‖A‖₂.
_GRAM_FLOOR = {8: GRAM_LIMIT**2, 4: 1e-6}


def soft_threshold(A: Array, t: float) -> Array:
    """For the sum of absolute entries: sign(a)·max(|a| − t, 0)."""
    return A - np.clip(A, -t, t)


def shrink_columns(A: Array, t: float) -> Array:
    """For the sum of column norms: each column a becomes max(1 − t/‖a‖, 0)·a."""
    norms = np.sqrt(np.einsum("ij,ij->j", A, A))
    return A * (np.maximum(norms - t, 0) / np.where(norms > 0, norms, 1))


def clip_columns(A: Array, t: float) -> Array:
    """A − shrink_columns(A, t), without the cancellation: each column is cut to the length t."""
    return A * (t / np.maximum(np.sqrt(np.einsum("ij,ij->j", A, A)), t))


def singular_value_threshold(A: Array, t: float) -> Array:
    """For the nuclear norm: U·max(Σ − t, 0)·Vᵀ, where A = UΣVᵀ.

    No decomposition is needed while ‖A‖_F ≤ t, a Cholesky factor while σ₁ < t, and otherwise only
    the eigenpairs of the smaller Gram matrix above t².
    """
    size = np.linalg.norm(A)
    if not np.isfinite(size):
        raise FloatingPointError("cannot threshold the singular values of a non-finite matrix")
    if size <= t:
        return np.zeros_like(A)
    tall = A.shape[0] > A.shape[1]
    gram = A.T @ A if tall else A @ A.T
    if _eigenvalues_below(gram, t * t):
        return np.zeros_like(A)
    squares, U = linalg.eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
    # Eigenvalues this far below the largest are lost in rounding, so must not decide anything.
    if max(t * t, squares[0]) < _GRAM_FLOOR[A.dtype.itemsize] * squares[-1]:
        if A.dtype == np.float32:
            return singular_value_threshold(A.astype(np.float64), t).astype(np.float32)
        U, sigma, Vt = linalg.svd(A, full_matrices=False, check_finite=False)
        return (U * np.maximum(sigma - t, 0)) @ Vt
    kept = squares > t * t
    root = U[:, kept] * np.sqrt(1 - t / np.sqrt(squares[kept]))
    if root.shape[1] * (4 * max(A.shape) - len(root)) < 2 * A.size:
        return (A @ root) @ root.T if tall else root @ (root.T @ A)
    return A @ (root @ root.T) if tall else (root @ root.T) @ A


def _eigenvalues_below(S: Array, limit: float) -> bool:
    """Whether limit·I − S is positive definite, at a tenth of the cost of the eigenvalues."""
    if S.diagonal().max() >= limit:
        return False
    _, failed_at = linalg.lapack.dpotrf(limit * np.eye(len(S)) - S, clean=False)
    return failed_at == 0


def project_rows_to_simplex(A: Array) -> Array:
    """For the constraint that each row is non-negative and sums to 1."""
    descending = -np.sort(-A, axis=1)
    shifts = (np.cumsum(descending, axis=1) - 1) / np.arange(1, A.shape[1] + 1)
    return np.maximum(A - shifts.max(axis=1, keepdims=True), 0)
