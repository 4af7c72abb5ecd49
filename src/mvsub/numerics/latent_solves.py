"""The H step of a self-representation H ≈ HZ, where the residual is H·T with T = I − Z."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from mvsub.numerics.arrays import Array, row_blocks

# Each digit takes conjugate gradients a step or two. Below so many samples a digit, one
# factorisation is cheaper.
_SAMPLES_PER_DIGIT = 220


@dataclass
class Complement:
    """T = I − Z. TTᵀ is formed on first use, and shared by the solves that follow."""

    T: Array

    @cached_property
    def gram(self) -> Array:
        return self.T @ self.T.T


@dataclass(frozen=True)
class Term:
    """‖H·T − F‖², and the product H·T at the start of a solve."""

    complement: Complement
    F: Array
    HT: Array


def solves_directly(n: int, accuracy: float) -> bool:
    """Whether `solve_latent` factorises an n×n system at this accuracy."""
    return bool(n <= -np.log10(accuracy) * _SAMPLES_PER_DIGIT)


def solve_latent(
    A: Array, terms: Sequence[Term], shift: float, start: Array, accuracy: float, error: float = 0
) -> Array:
    """H = (A + Σ F·Tᵀ)·(shift·I + Σ TTᵀ)⁻¹, to the relative `accuracy` or the absolute `error`."""
    if not solves_directly(A.shape[1], accuracy):
        return solve_by_conjugate_gradients(A, terms, shift, start, accuracy, error)
    S = terms[0].complement.gram.copy()
    for term in terms[1:]:
        S += term.complement.gram
    S[np.diag_indices_from(S)] += shift
    N = A + sum(term.F @ term.complement.T.T for term in terms)
    # The transposes give LAPACK its column order without a copy.
    factor = linalg.cho_factor(S.T, lower=True, overwrite_a=True, check_finite=False)
    return linalg.cho_solve(factor, N.T, overwrite_b=True, check_finite=False).T


def solve_by_conjugate_gradients(
    A: Array, terms: Sequence[Term], shift: float, start: Array, accuracy: float, error: float
) -> Array:
    """The system's eigenvalues lie within a small factor, so a few steps from `start` suffice.

    A step costs two products with each T, which is nearly all the cost. SciPy's `cg` would spend
    three more: one on the known H·T, and two on the last step. That step is so short that the
    step size of the one before serves.
    """
    H = start.copy()
    residual = A - shift * H + sum((term.F - term.HT) @ term.complement.T.T for term in terms)
    direction, size = residual.copy(), np.vdot(residual, residual)
    step = 1 / (shift + len(terms))  # most eigenvalues of TTᵀ are near 1
    for _ in range(H.shape[1]):
        if step * np.linalg.norm(direction) <= max(accuracy * float(np.linalg.norm(H)), error):
            break
        image = shift * direction
        for term in terms:
            Tt = term.complement.T.T
            for rows in row_blocks(Tt):  # each block is fetched once for both products
                image += (direction @ Tt[rows].T) @ Tt[rows]
        step = float(size / np.vdot(direction, image))
        H += step * direction
        residual -= step * image
        previous, size = size, np.vdot(residual, residual)
        direction = residual + (size / previous) * direction
    return H + step * direction
