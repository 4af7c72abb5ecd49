"""LMSC as its authors' program computes it. Samples are columns."""

import numpy as np

from literal.operators import colshrink, polar, rowsum, svt
from mvsub.numerics.arrays import Array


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
    dense views. The authors solve a Sylvester equation for H; as PᵀP = I, it is one linear solve.
    """
    (d, n), K = X.shape, len(H)
    eye, mu = np.eye(n), 1e-4
    Z: Array = np.zeros((n, n))
    E: Array = np.zeros((d + K, n))
    Y1, Y2, Y3 = np.zeros((d, n)), np.zeros((K, n)), np.zeros((n, n))
    E1, E2 = E[:d], E[d:]
    history = []
    for _ in range(max_iter):
        P = polar((X - E1 + Y1 / mu) @ H.T)
        T = eye - Z
        N = P.T @ (X - E1 + Y1 / mu) + (E2 - Y2 / mu) @ T.T
        H = np.linalg.solve((1 + 1e-6 / mu) * eye + T @ T.T, N.T).T * (1 if exact_h_step else -1)
        J = svt(Z - Y3 / mu + 1e-8 * eye, lam / mu)
        Z = np.linalg.solve(H.T @ H + eye, H.T @ (H - E2 + Y2 / mu) + J + Y3 / mu)
        E = colshrink(np.vstack([X - P @ H + Y1 / mu, H - H @ Z + Y2 / mu]), 1 / mu)
        E1, E2 = E[:d], E[d:]
        R1, R2, R3 = X - P @ H - E1, H - H @ Z - E2, J - Z
        Y1, Y2, Y3, mu = Y1 + mu * R1, Y2 + mu * R2, Y3 + mu * R3, min(1.2 * mu, 1e6)
        history.append(max(rowsum(R1), rowsum(R2), rowsum(R3)))
        if history[-1] < tol:
            break
    return Z, history
