"""LRR as its authors' inexact ALM solver computes it. Samples are columns."""

import numpy as np
from scipy.linalg import orth

from literal.operators import colshrink, maxabs, svt
from mvsub.numerics.arrays import Array


def lrr(
    X: Array, *, lam: float = 0.5, max_iter: int = 1000, tol: float = 1e-8
) -> tuple[Array, list[float]]:
    """The n×n coefficients, and the largest residual of each iteration.

    Call as `lrr(unit(view.T))`, with a dense view. The start is zero.
    """
    R = orth(X.T)
    A, mu = X @ R, 1e-6
    inverse = np.linalg.inv(A.T @ A + np.eye(A.shape[1]))
    Z, Y2 = np.zeros_like(R.T), np.zeros_like(R.T)
    E, Y1 = np.zeros_like(X), np.zeros_like(X)
    history = []
    for _ in range(max_iter):
        J = svt(Z + Y2 / mu, 1 / mu)
        Z = inverse @ (A.T @ (X - E + Y1 / mu) + J - Y2 / mu)
        E = colshrink(X - A @ Z + Y1 / mu, lam / mu)
        R1, R2 = X - A @ Z - E, Z - J
        history.append(max(maxabs(R1), maxabs(R2)))
        if history[-1] < tol:
            break
        Y1, Y2, mu = Y1 + mu * R1, Y2 + mu * R2, min(1.1 * mu, 1e10)
    return R @ Z, history
