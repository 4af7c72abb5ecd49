"""Linear solves with structure."""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from mvsub.numerics.arrays import Array


def inverse_positive(S: Array) -> Array:
    """S⁻¹ for a well-conditioned positive definite S, such as a Gram matrix plus the identity.

    With many right-hand sides, one product with it is faster than two triangular solves.
    """
    factor_inverse, _ = linalg.lapack.dtrtri(np.linalg.cholesky(S), lower=True)
    return (factor_inverse.T @ factor_inverse).astype(S.dtype, copy=False)


def shifted_gram(B: Array, shift: float = 1.0) -> Array:
    """BBᵀ + shift·I."""
    gram = B @ B.T
    gram[np.diag_indices_from(gram)] += shift
    return gram


def woodbury_solver(B: Array, shift: float = 1.0) -> Callable[[Array], Array]:
    """The map R ↦ (BᵀB + shift·I)⁻¹R, which factorises the smaller Gram matrix of B once.

    For a wide B, (BᵀB + sI)⁻¹ = (I − Bᵀ(BBᵀ + sI)⁻¹B)/s.
    """
    tall = B.shape[0] >= B.shape[1]
    inverse = inverse_positive(shifted_gram(B.T if tall else B, shift))
    if tall:
        return lambda R: inverse @ R
    return lambda R: (R - np.linalg.multi_dot([B.T, inverse, B @ R])) / shift


def woodbury_solve(B: Array, R: Array, shift: float = 1.0) -> Array:
    """(BᵀB + shift·I)⁻¹R, through the smaller Gram matrix of B."""
    return woodbury_solver(B, shift)(R)


def solve_low_rank_update(F: Array, S: Array, R: Array, shift: float) -> Array:
    """(FSFᵀ + shift·I)⁻¹R for a positive semidefinite S, which need not be invertible."""
    if F.shape[1] >= F.shape[0]:
        return np.linalg.solve(F @ S @ F.T + shift * np.eye(len(F), dtype=F.dtype), R)
    system = (F.T @ F) @ S + shift * np.eye(len(S), dtype=F.dtype)
    return (R - F @ (S @ np.linalg.solve(system, F.T @ R))) / shift
