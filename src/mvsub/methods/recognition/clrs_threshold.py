"""Singular value thresholding as the CLRS program codes it.

Of the singular values above t, the first becomes σ₁ − t and all others become −t. This svt′
multiplies a matrix on the right by a function of its Gram matrix, so rows that are never looked
at need only be known by theirs.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from mvsub.numerics.arrays import Array


@dataclass(frozen=True)
class HiddenRows:
    """Rows known by their Gram matrix alone, which is level·I + plusᵀ·plus − minusᵀ·minus."""

    level: float
    plus: Array
    minus: Array


def coded_threshold(
    A: Array, t: float, hidden: HiddenRows | None = None
) -> tuple[Array, HiddenRows]:
    """svt′([A; hidden], t): the rows that correspond to A, and the others."""
    none = A[:0]
    hidden = hidden or HiddenRows(0, none, none)
    squares, V = _eigenpairs(A, hidden, t)
    kept = squares > t * t
    if not kept.any():
        return np.zeros_like(A), HiddenRows(0, none, none)
    sigma = np.sqrt(squares[kept])
    # All of them become −t, and the first then gains σ₁.
    root, first = V[:, -len(sigma) :] * np.sqrt(t / sigma), V[:, -1:].T
    if root.shape[1] * (4 * len(A) - len(root)) < 2 * A.size:
        J = (A @ first.T) @ first - (A @ root) @ root.T
    else:
        J = A @ (first.T @ first - root @ root.T)
    return J, HiddenRows(
        t * t, (sigma[-1] - t) * first, np.vstack([t * first, t * V[:, ~kept].T, J])
    )


def _eigenpairs(A: Array, hidden: HiddenRows, t: float) -> tuple[Array, Array]:
    """Eigenpairs of the Gram matrix of [A; hidden], ascending.

    If all the rows span a small subspace, only the pairs inside it are returned. The others have
    the eigenvalue `level`, which is above t², and do not act on A.
    """
    plus, minus = np.vstack([A, hidden.plus]), hidden.minus
    basis = None
    if hidden.level > t * t and len(plus) + len(minus) < 0.7 * A.shape[1]:
        basis, T = linalg.qr(np.vstack([plus, minus]).T, mode="economic", check_finite=False)
        plus, minus = np.vsplit(T.T, [len(plus)])
    squares, V = linalg.eigh(plus.T @ plus - minus.T @ minus, driver="evd", check_finite=False)
    return squares + hidden.level, V if basis is None else basis @ V
