"""Matrices held as a product of two thin factors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from mvsub.numerics.arrays import Array
from mvsub.numerics.solves import inverse_positive, shifted_gram

# Gram matrices resolve singular values to about 1e-10 of a threshold that is at least this share
# of the matrix's norm. Likewise for a factor whose reciprocal condition number is at least this.
_GRAM_THRESHOLD = 1e-3
_GRAM_CONDITION = 1e-5


@dataclass(frozen=True)
class ThinProduct:
    """The matrix left·right, of shapes m×k and k×n."""

    left: Array
    right: Array

    @classmethod
    def zeros(cls, m: int, n: int) -> Self:
        return cls(np.zeros((m, 0)), np.zeros((0, n)))

    @classmethod
    def sum(cls, *terms: Self) -> Self:
        """The sum of the terms, with their factors joined in order."""
        left = np.vstack([term.left.T for term in terms]).T
        return cls(left, np.vstack([term.right for term in terms]))

    @property
    def T(self) -> "ThinProduct":
        return ThinProduct(self.right.T, self.left.T)

    def dense(self) -> Array:
        return self.left @ self.right

    def premultiplied(self, A: Array) -> Array:
        """A·left·right, as an array."""
        return (A @ self.left) @ self.right


def threshold_product(
    B: ThinProduct, t: float, right_gram: Array | None = None, gram_limit: float = _GRAM_THRESHOLD
) -> ThinProduct:
    """Singular value thresholding of B at t, in O((m + n)k²). Pass right·rightᵀ if it is known.

    With left = Q₁T₁ and rightᵀ = Q₂T₂, B has the singular values of the small core T₁T₂ᵀ = uΣwᵀ,
    and the singular vectors U = left·T₂ᵀwΣ⁻¹ and Vᵀ = Σ⁻¹uᵀT₁·right, so Q₁ and Q₂ are not needed.
    The left factor of the result is U. Gram matrices stand in for QR and SVD down to a threshold of
    `gram_limit`·‖B‖, at an error of about ε‖B‖²/t.
    """
    left_gram = B.left.T @ B.left
    right_gram = B.right @ B.right.T if right_gram is None else right_gram
    size = np.sqrt(abs(np.vdot(left_gram, right_gram)))
    if not np.isfinite(size):
        raise FloatingPointError("cannot threshold the singular values of a non-finite matrix")
    if size <= t:
        return ThinProduct.zeros(len(B.left), B.right.shape[1])
    precise = t < gram_limit * size
    T1, T2 = _gram_root(B.left, left_gram, precise), _gram_root(B.right.T, right_gram, precise)
    u, sigma, w = _triplets_above(T1 @ T2.T, t, precise)
    Ut = (w / sigma).T @ T2 @ B.left.T
    return ThinProduct(Ut.T, (u * (1 - t / sigma)).T @ T1 @ B.right)


def solve_complement(N: Array, Z: ThinProduct, shift: float) -> Array:
    """N·(shift·I + TTᵀ)⁻¹ for T = I − Z.

    That matrix is (shift + 1)·I plus one in the span of W = [leftᵀ; right], so Woodbury's
    identity leaves a system of size 2r.
    """
    r, n = Z.right.shape
    if 1.5 * r >= n:
        return N @ inverse_positive(shifted_gram(np.eye(n) - Z.dense(), shift))
    W = np.vstack([Z.left.T, Z.right])
    system = W @ W.T
    system[r:, r:] *= -shift
    system -= (shift + 1) * (np.eye(2 * r, k=r) + np.eye(2 * r, k=-r))
    return (N - np.linalg.solve(system, W @ N.T).T @ W) / (shift + 1)


def _gram_root(F: Array, gram: Array, precise: bool) -> Array:
    """A T with TᵀT = FᵀF: from pivoted Cholesky, or from QR where that would lose precision."""
    norms = np.sqrt(np.diag(gram))
    scale = np.where(norms > 0, norms, 1)
    T, order, rank, _ = linalg.lapack.dpstrf(gram / scale / scale[:, None])
    if precise and (rank < np.count_nonzero(norms) or T[rank - 1, rank - 1] < _GRAM_CONDITION):
        packed, _, _ = linalg.lapack.dgeqrt(min(32, *F.shape), F)
        return np.triu(packed[: F.shape[1]])
    return np.triu(T[:rank])[:, np.argsort(order)] * scale


def _triplets_above(core: Array, t: float, precise: bool) -> tuple[Array, Array, Array]:
    """The singular values above t, with their left and right vectors as columns."""
    if precise:
        u, sigma, wt = np.linalg.svd(core, full_matrices=False)
        kept = sigma > t
        return u[:, kept], sigma[kept], wt[kept].T
    gram = core @ core.T
    # t²I − gram is positive definite exactly when there are none, which is quick to test.
    if linalg.lapack.dpotrf(t * t * np.eye(len(gram)) - gram)[1] == 0:
        squares, u = np.zeros(0), gram[:, :0]
    elif np.count_nonzero(gram.diagonal() > t * t) > len(gram) / 2:
        # Most directions are likely to survive, and then solving for a subset is slower.
        squares, u = np.linalg.eigh(gram)
        squares, u = squares[squares > t * t], u[:, squares > t * t]
    else:
        squares, u = linalg.eigh(gram, subset_by_value=(t * t, np.inf), check_finite=False)
    sigma = np.sqrt(squares)
    return u, sigma, core.T @ u / sigma
