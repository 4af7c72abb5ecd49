"""RMSL (Ding and Fu, 2016), step by step."""

import numpy as np

from literal.operators import basis, lap, rowsum, soft, svt
from mvsub.numerics.arrays import Array, Indices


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
    same_class, same_view = labels[:, None] == labels, views[:, None] == views
    L_c, L_w = lap(1.0 * same_class), lap(1.0 * (same_view & ~same_class))
    P, n, p = start, X.shape[1], start.shape[1]
    zeros: list[Array] = [np.zeros((rows, n)) for rows in (n, n, p, p)]
    Z_c, Z_w, E, Y = zeros
    for _ in range(max_iter):
        A = P.T @ X
        eta, K = float(np.linalg.norm(A, 2)), A.T @ A
        Gamma = Y.T @ A + mu * A.T @ (A - A @ (Z_c + Z_w) - E)
        Z_c = svt(Z_c + Gamma - 2 * alpha * K @ Z_c @ L_c, 1 / (mu * eta))
        Z_w = svt(Z_w + Gamma + 2 * alpha * K @ Z_w @ L_w, 1 / (mu * eta))
        N = X - X @ (Z_c + Z_w)
        R = P.T @ N
        E = soft(R + Y / mu, lam / mu)
        H = 2 * alpha * X @ (Z_c @ L_c @ Z_c.T - Z_w @ L_w @ Z_w.T) @ X.T + mu * N @ N.T
        P = basis(np.linalg.solve(H, N @ (E - Y / mu).T))
        Y = Y + mu * (R - E)
        mu = min(rho * mu, 1e6)
        if rowsum(R - E) < 1e-8:
            break
    return P
