"""Square matrices of low rank, kept as two factors so that no step costs more than O(n·r²)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mvsub.numerics.arrays import Array
from mvsub.numerics.solves import inverse_positive, shifted_gram

# Makes the Gram matrix of dependent rows positive definite, as a share of its diagonal.
_JITTER = 1e-13


@dataclass(frozen=True)
class LowRank:
    """The n×n matrix Z = LᵀR, where L and R are r×n. Their rows need not be independent."""

    L: Array
    R: Array

    @classmethod
    def zeros(cls, n: int) -> Self:
        return cls(np.empty((0, n)), np.empty((0, n)))

    def __add__(self, other: "LowRank") -> "LowRank":
        return LowRank(np.vstack([self.L, other.L]), np.vstack([self.R, other.R]))

    def dense(self) -> Array:
        return self.L.T @ self.R

    def after(self, A: Array) -> Array:
        """A·Z."""
        return (A @ self.L.T) @ self.R

    @property
    def T(self) -> "LowRank":
        return LowRank(self.R, self.L)


def threshold_factors(Z: LowRank, t: float) -> LowRank:
    """`singular_value_threshold` of Z, accurate to about 1e-8·‖Z‖, with r equal to its rank."""
    r, n = Z.L.shape
    if np.linalg.norm(Z.L, axis=1) @ np.linalg.norm(Z.R, axis=1) <= t:
        return LowRank.zeros(n)
    if r >= n:
        Z = LowRank(np.eye(n), Z.dense())
    left_gram, right_gram = Z.L @ Z.L.T, Z.R @ Z.R.T
    left_gram[np.diag_indices_from(left_gram)] *= 1 + _JITTER
    # With LLᵀ = CCᵀ, the r×n matrix CᵀR has the singular values and right vectors of Z.
    C = np.linalg.cholesky(left_gram + np.finfo(float).tiny * np.eye(len(left_gram)))
    squares, W = np.linalg.eigh(C.T @ right_gram @ C)
    kept = squares > t * t
    sigma = np.sqrt(squares[kept])
    to_right_vectors = (C @ W[:, kept] / sigma).T
    to_left = (1 - t / sigma)[:, None] * to_right_vectors @ right_gram
    return LowRank(to_left @ Z.L, to_right_vectors @ Z.R)


def solve_complement(N: Array, Z: LowRank, shift: float) -> Array:
    """N·(shift·I + TTᵀ)⁻¹ for T = I − Z.

    That matrix is (shift + 1)·I plus one in the span of W = [L; R], so Woodbury's identity leaves
    a system of size 2r.
    """
    r, n = Z.L.shape
    if 1.5 * r >= n:
        return N @ inverse_positive(shifted_gram(np.eye(n) - Z.dense(), shift))
    W = np.vstack([Z.L, Z.R])
    system = W @ W.T
    system[r:, r:] *= -shift
    system -= (shift + 1) * (np.eye(2 * r, k=r) + np.eye(2 * r, k=-r))
    return (N - np.linalg.solve(system, W @ N.T).T @ W) / (shift + 1)
