"""LRCS (Ding and Fu, 2014), step by step."""

import numpy as np
from scipy.linalg import block_diag

from literal.operators import basis, colshrink, maxabs, soft, svt
from mvsub.numerics.arrays import Array


def lrcs(
    Xs: list[Array],
    start: Array,
    max_iter: int,
    lam1: float = 0.1,
    lam2: float = 0.01,
    mu: float = 1e-5,
    rho: float = 1.2,
) -> Array:
    """Call as `lrcs(Xs, start, max_iter)` with one d×n_v matrix per view; returns P (d×p).

    `start` (Vd×p) is the first P_s and P_c, as `principal_start(Xs, p)` gives it.
    """
    V, X = len(Xs), np.hstack(Xs)
    A, B = block_diag(*Xs), np.vstack([X] * V) / V
    (Vd, n), p = A.shape, start.shape[1]
    P_s = P_c = start
    Z, Y3 = np.zeros((n, n)), np.zeros((n, n))
    E, Y1 = np.zeros((p, n)), np.zeros((p, n))
    G, Y2, Y4 = np.zeros((Vd, p)), np.zeros((Vd, p)), np.zeros((Vd, p))
    for iteration in range(max_iter):
        J = svt(Z + Y3 / mu, 1 / mu)
        C = P_c.T @ B
        Z = np.linalg.solve(C.T @ C + np.eye(n), C.T @ (P_s.T @ A - E + Y1 / mu) + J - Y3 / mu)
        Q = svt(P_c + Y4 / mu, 1 / mu)
        if iteration > 0:
            right = A @ (C @ Z - E - Y1 / mu).T + P_c + G - Y2 / mu
            P_s = np.linalg.solve(A @ A.T + np.eye(Vd), right)
            M = B @ Z
            right = M @ (P_s.T @ A - E + Y1 / mu).T + P_s - G + Q + (Y2 - Y4) / mu
            P_c = np.sqrt(V) * basis(np.linalg.solve(M @ M.T + 2 * np.eye(Vd), right))
            G = soft(P_s - P_c + Y2 / mu, lam2 / mu)
        E = colshrink(P_s.T @ A - P_c.T @ B @ Z + Y1 / mu, lam1 / mu)
        R1, R2, R3, R4 = P_s.T @ A - P_c.T @ B @ Z - E, P_s - P_c - G, Z - J, P_c - Q
        if max(map(maxabs, (R1, R2, R3, R4))) < 1e-6:
            break
        Y1, Y2, Y3, Y4 = Y1 + mu * R1, Y2 + mu * R2, Y3 + mu * R3, Y4 + mu * R4
        mu = min(rho * mu, 1e6)
    return P_c.reshape(V, -1, p).sum(axis=0)


def principal_start(Xs: list[Array], p: int) -> Array:
    """The p leading principal directions of the columns of blockdiag(X₁, …, X_V)."""
    A = block_diag(*Xs)
    return basis(A - A.mean(axis=1, keepdims=True))[:, :p]
