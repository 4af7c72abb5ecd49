"""LatLRR (Liu and Yan, 2011), step by step."""

import numpy as np

from literal.operators import maxabs, soft, svt
from mvsub.numerics.arrays import Array


def latlrr(
    X: Array, max_iter: int, lam: float = 0.4, mu: float = 1e-6, rho: float = 1.5, tol: float = 1e-6
) -> tuple[Array, list[float]]:
    """Call as `latlrr(X, max_iter)` with X of shape d×n; everything starts at zero.

    Returns the d×d feature map and each iteration's largest residual.
    """
    U, sigma, Rt = np.linalg.svd(X, full_matrices=False)
    rank = int(np.sum(sigma > 1e-5 * sigma[0]))
    U, R = U[:, :rank], Rt[:rank].T
    A, B, identity = X @ R, U.T @ X, np.eye(rank)
    Z, Y2 = np.zeros_like(B), np.zeros_like(B)
    L, Y3 = np.zeros_like(A), np.zeros_like(A)
    E, Y1 = np.zeros_like(X), np.zeros_like(X)
    residuals = []
    for _ in range(max_iter):
        J = svt(Z + Y2 / mu, 1 / mu)
        K = svt(L + Y3 / mu, 1 / mu)
        Z = np.linalg.solve(A.T @ A + identity, A.T @ (X - L @ B - E + Y1 / mu) + J - Y2 / mu)
        L = np.linalg.solve(B @ B.T + identity, ((X - A @ Z - E + Y1 / mu) @ B.T + K - Y3 / mu).T).T
        E = soft(X - A @ Z - L @ B + Y1 / mu, lam / mu)
        R1, R2, R3 = X - A @ Z - L @ B - E, Z - J, L - K
        residuals.append(max(maxabs(R1), maxabs(R2), maxabs(R3)))
        if residuals[-1] < tol:
            break
        Y1, Y2, Y3 = Y1 + mu * R1, Y2 + mu * R2, Y3 + mu * R3
        mu = min(rho * mu, 1e10)
    return L @ U.T, residuals
