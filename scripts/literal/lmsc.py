"""LMSC as its authors' program computes it. Samples are columns."""

from typing import NamedTuple

import numpy as np

from literal.operators import colshrink, polar, rowsum, svt
from mvsub.numerics.arrays import Array


class State(NamedTuple):
    """E = [E₁; E₂] and Y = [Y₁; Y₂] are stacked."""

    H: Array
    Z: Array
    E: Array
    Y: Array
    Y3: Array
    mu: float


def lmsc(
    X: Array,
    H: Array,
    *,
    lam: float = 0.1,
    exact_h_step: bool = False,
    max_iter: int = 100,
    tol: float = 1e-6,
) -> tuple[Array, list[float]]:
    """The n×n coefficients, and the largest residual of each iteration.

    Call as `lmsc(np.vstack([unit(view.T) for view in views]), rng.random_sample((100, n)))`, with
    dense views.
    """
    (d, n), K = X.shape, len(H)
    square, stacked = np.zeros((n, n)), np.zeros((d + K, n))
    state, history = State(H, square, stacked, stacked, square, 1e-4), []
    for _ in range(max_iter):
        state, residual = step(X, state, lam, exact_h_step)
        history.append(residual)
        if residual < tol:
            break
    return state.Z, history


def step(X: Array, state: State, lam: float, exact_h_step: bool) -> tuple[State, float]:
    """The authors solve a Sylvester equation for H; as PᵀP = I, it is one linear solve."""
    (d, n), (H, Z, E, Y, Y3, mu) = X.shape, state
    eye, E1, E2, Y1, Y2 = np.eye(n), E[:d], E[d:], Y[:d], Y[d:]
    P = polar((X - E1 + Y1 / mu) @ H.T)
    T = eye - Z
    N = P.T @ (X - E1 + Y1 / mu) + (E2 - Y2 / mu) @ T.T
    H = np.linalg.solve((1 + 1e-6 / mu) * eye + T @ T.T, N.T).T * (1 if exact_h_step else -1)
    J = svt(Z - Y3 / mu + 1e-8 * eye, lam / mu)
    Z = np.linalg.solve(H.T @ H + eye, H.T @ (H - E2 + Y2 / mu) + J + Y3 / mu)
    E = colshrink(np.vstack([X - P @ H + Y1 / mu, H - H @ Z + Y2 / mu]), 1 / mu)
    R, R3 = np.vstack([X - P @ H, H - H @ Z]) - E, J - Z
    return State(H, Z, E, Y + mu * R, Y3 + mu * R3, min(1.2 * mu, 1e6)), max(rowsum(R), rowsum(R3))
