"""RMSL (Ding and Fu, 2016), step by step."""

from dataclasses import dataclass

import numpy as np

from literal.operators import basis, lap, rowsum, soft, svt
from mvsub.numerics.arrays import Array, Indices


@dataclass(frozen=True)
class State:
    P: Array
    Z_c: Array
    Z_w: Array
    E: Array
    Y: Array
    mu: float


def laplacians(labels: Indices, views: Indices) -> tuple[Array, Array]:
    """L_c and L_w."""
    same_class, same_view = labels[:, None] == labels, views[:, None] == views
    return lap(1.0 * same_class), lap(1.0 * (same_view & ~same_class))


def system(
    X: Array, L_c: Array, L_w: Array, Z_c: Array, Z_w: Array, alpha: float, mu: float
) -> Array:
    """The matrix of the step for P."""
    N = X - X @ (Z_c + Z_w)
    return 2 * alpha * X @ (Z_c @ L_c @ Z_c.T - Z_w @ L_w @ Z_w.T) @ X.T + mu * N @ N.T


def step(
    X: Array, L_c: Array, L_w: Array, s: State, alpha: float, lam: float, rho: float
) -> tuple[State, float]:
    """One iteration: the next state, and its residual."""
    A, mu = s.P.T @ X, s.mu
    eta, K = float(np.linalg.norm(A, 2)), A.T @ A
    Gamma = s.Y.T @ A + mu * A.T @ (A - A @ (s.Z_c + s.Z_w) - s.E)
    Z_c = svt(s.Z_c + Gamma - 2 * alpha * K @ s.Z_c @ L_c, 1 / (mu * eta))
    Z_w = svt(s.Z_w + Gamma + 2 * alpha * K @ s.Z_w @ L_w, 1 / (mu * eta))
    N = X - X @ (Z_c + Z_w)
    R = s.P.T @ N
    E = soft(R + s.Y / mu, lam / mu)
    H = system(X, L_c, L_w, Z_c, Z_w, alpha, mu)
    P = basis(np.linalg.solve(H, N @ (E - s.Y / mu).T))
    return State(P, Z_c, Z_w, E, s.Y + mu * (R - E), min(rho * mu, 1e6)), rowsum(R - E)


def rmsl(
    X: Array,
    labels: Indices,
    views: Indices,
    start: Array,
    max_iter: int,
    alpha: float = 100.0,
    lam: float = 0.01,
    mu: float = 0.1,
    rho: float = 1.1,
) -> Array:
    """Call as `rmsl(X, labels, views, start, max_iter)` with X of shape d×n; returns P (d×p).

    `start` is the first P, whose entries the method draws uniformly from (0, 1).
    """
    L_c, L_w = laplacians(labels, views)
    square, wide = np.zeros_like(L_c), np.zeros_like(start.T @ X)
    s = State(start, square, square, wide, wide, mu)
    for _ in range(max_iter):
        s, residual = step(X, L_c, L_w, s, alpha, lam, rho)
        if residual < 1e-8:
            break
    return s.P
