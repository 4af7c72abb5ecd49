"""Singular value thresholding of a sequence of similar matrices whose results have low rank."""

import numpy as np
from scipy import linalg

from mvsub.numerics.arrays import Array
from mvsub.numerics.proximal import GRAM_LIMIT, singular_value_threshold

_WATCHED = 0.5  # directions above this share of the threshold are followed, as they may rise
_SPARE = 16  # and so many more, which set the rate of convergence
_MAX_SWEEPS = 10


class WarmThreshold:
    """`singular_value_threshold`, by subspace iteration from the last call's singular vectors.

    The whole matrix is decomposed when that is cheaper, or when the iteration does not settle.

    Args:
        accuracy: The error allowed, as a share of the input's Frobenius norm.
    """

    def __init__(self, accuracy: float) -> None:
        self._accuracy = accuracy
        self._directions: Array | None = None
        # The result does not depend on these draws beyond `accuracy`, so they need no seed.
        self._rng = np.random.default_rng(0)

    def __call__(self, A: Array, t: float) -> Array:
        """U·max(Σ − t, 0)·Vᵀ for A = UΣVᵀ, which has no more rows than columns."""
        size = float(np.linalg.norm(A))
        if size <= t:
            return np.zeros_like(A)
        if not t >= GRAM_LIMIT * size:
            return singular_value_threshold(A, t)
        U, sigma, UtA = self._leading(A, t, self._accuracy * size) or _decomposed(A, t)
        self._directions = U[:, : np.count_nonzero(sigma > _WATCHED * t) + _SPARE // 2]
        rank = np.count_nonzero(sigma > t)
        return (U[:, :rank] * (1 - t / sigma[:rank])) @ UtA[:rank]

    def _leading(self, A: Array, t: float, error: float) -> tuple[Array, Array, Array] | None:
        """U, σ and UᵀA for the singular values that matter at t, or None if they are many."""
        Y = np.empty((len(A), 0), A.dtype) if self._directions is None else self._directions
        width = Y.shape[1] + _SPARE
        for sweep in range(_MAX_SWEEPS):
            if 3 * width * A.shape[1] > len(A) ** 2:
                break
            fresh = self._rng.standard_normal((len(A), width - Y.shape[1])).astype(A.dtype)
            Q = linalg.qr(np.hstack([Y, fresh]), mode="economic", check_finite=False)[0]
            C = Q.T @ A
            W, sigma = _left_singular_pairs(C)
            U, UtA = Q @ W, W.T @ C
            Y = A @ UtA.T
            if sigma[-1] > _WATCHED * t:
                width += max(width // 2, _SPARE)
            elif sweep > 0 and _threshold_error(U, sigma, Y, t) <= error:
                return U, sigma, UtA
        return None


def _decomposed(A: Array, t: float) -> tuple[Array, Array, Array]:
    """All of U and σ, and UᵀA for the singular values above t."""
    U, sigma = _left_singular_pairs(A)
    return U, sigma, U[:, sigma > t].T @ A


def _left_singular_pairs(A: Array) -> tuple[Array, Array]:
    """U and σ, descending, through a Gram matrix in double precision."""
    double = A.astype(np.float64, copy=False)
    squares, U = np.linalg.eigh(double @ double.T)
    return U[:, ::-1].astype(A.dtype), np.sqrt(np.maximum(squares[::-1], 0)).astype(A.dtype)


def _threshold_error(U: Array, sigma: Array, Y: Array, t: float) -> float:
    """The triplets' residuals, given Y = AAᵀU, each weighted by the share that would survive."""
    residuals = np.linalg.norm(Y - U @ (U.T @ Y), axis=0) / np.maximum(sigma, _WATCHED * t)
    return float(np.linalg.norm(residuals * (1 - t / np.maximum(sigma + residuals, t))))
