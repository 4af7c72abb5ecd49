"""LRCS (Ding and Fu, 2014), step by step."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from literal.operators import basis, colshrink, maxabs, soft, svt
from mvsub.numerics.arrays import Array


@dataclass(frozen=True)
class State:
    P_s: Array
    P_c: Array
    G: Array
    Z: Array
    E: Array
    Y1: Array
    Y2: Array
    Y3: Array
    Y4: Array
    mu: float


def step(
    Xs: list[Array], s: State, lam1: float, lam2: float, rho: float, *, first: bool
) -> tuple[State, float]:
    """One iteration: the next state, and its largest residual entry."""
    P_s, P_c, G, Z, E, Y1, Y2, Y3, Y4, mu = vars(s).values()
    V, X = len(Xs), np.hstack(Xs)
    A, B = block_diag(*Xs), np.vstack([X] * V) / V
    Vd, n = A.shape
    J = svt(Z + Y3 / mu, 1 / mu)
    C = P_c.T @ B
    Z = np.linalg.solve(C.T @ C + np.eye(n), C.T @ (P_s.T @ A - E + Y1 / mu) + J - Y3 / mu)
    Q = svt(P_c + Y4 / mu, 1 / mu)
    if not first:
        right = A @ (C @ Z - E - Y1 / mu).T + P_c + G - Y2 / mu
        P_s = np.linalg.solve(A @ A.T + np.eye(Vd), right)
        M = B @ Z
        right = M @ (P_s.T @ A - E + Y1 / mu).T + P_s - G + Q + (Y2 - Y4) / mu
        P_c = np.sqrt(V) * basis(np.linalg.solve(M @ M.T + 2 * np.eye(Vd), right))
        G = soft(P_s - P_c + Y2 / mu, lam2 / mu)
    E = colshrink(P_s.T @ A - P_c.T @ B @ Z + Y1 / mu, lam1 / mu)
    R1, R2, R3, R4 = P_s.T @ A - P_c.T @ B @ Z - E, P_s - P_c - G, Z - J, P_c - Q
    Y1, Y2, Y3, Y4 = Y1 + mu * R1, Y2 + mu * R2, Y3 + mu * R3, Y4 + mu * R4
    new = State(P_s, P_c, G, Z, E, Y1, Y2, Y3, Y4, min(rho * mu, 1e6))
    return new, max(map(maxabs, (R1, R2, R3, R4)))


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
    n, p = sum(X_v.shape[1] for X_v in Xs), start.shape[1]
    tall, square, wide = np.zeros_like(start), np.zeros((n, n)), np.zeros((p, n))
    s = State(start, start, tall, square, wide, wide, tall, square, tall, mu)
    for iteration in range(max_iter):
        s, residual = step(Xs, s, lam1, lam2, rho, first=iteration == 0)
        if residual < 1e-6:
            break
    return s.P_c.reshape(len(Xs), -1, p).sum(axis=0)


def principal_start(Xs: list[Array], p: int) -> Array:
    """The p leading principal directions of the columns of blockdiag(X₁, …, X_V)."""
    A = block_diag(*Xs)
    return basis(A - A.mean(axis=1, keepdims=True))[:, :p]
