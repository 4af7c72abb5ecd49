"""Wide matrices kept in orthonormal bases while their rank is low, and in full afterwards.

Unlike a `ThinProduct`, such a matrix has a norm bound that costs no matrix product.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from mvsub.numerics.arrays import Array, Indices


@dataclass(frozen=True)
class Factored:
    """The matrix left·right, or `right` itself if `left` is None.

    `left` is made of `n_bases` orthonormal bases side by side.
    """

    left: Array | None
    right: Array
    n_bases: int = 1

    @classmethod
    def zeros(cls, n_rows: int, n_columns: int, dtype: DTypeLike = np.float64) -> "Factored":
        return cls(np.zeros((n_rows, 0), dtype), np.zeros((0, n_columns), dtype), n_bases=0)

    def dense(self) -> Array:
        return self.right if self.left is None else self.left @ self.right

    def columns(self, which: Indices | slice) -> Array:
        return Factored(self.left, self.right[:, which]).dense()

    def premultiplied(self, A: Array) -> Array:
        """A times this matrix."""
        return (A if self.left is None else A @ self.left) @ self.right

    def norm_bound(self) -> float:
        """An upper bound on the Frobenius norm."""
        return float(np.sqrt(self.n_bases) * np.linalg.norm(self.right))

    def __mul__(self, scale: float) -> "Factored":
        return Factored(self.left, self.right * scale, self.n_bases)

    def __add__(self, other: "Factored") -> "Factored":
        if self.left is not None and other.left is not None:
            left = np.hstack([self.left, other.left])
            if left.shape[1] < left.shape[0]:
                right = np.vstack([self.right, other.right])
                return Factored(left, right, self.n_bases + other.n_bases)
        return Factored(None, self.dense() + other.dense())


def share_left_factor(matrices: list[Factored]) -> list[Factored]:
    """The same matrices with one left factor: their own if it is the same, and otherwise none."""
    left = matrices[0].left
    if left is not None and all(
        M.left is not None and np.array_equal(M.left, left) for M in matrices
    ):
        return matrices
    return [Factored(None, M.dense()) for M in matrices]
