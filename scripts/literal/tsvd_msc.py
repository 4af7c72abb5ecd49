"""t-SVD-MSC with full tensors, an inverse per view and an SVD per frequency."""

from collections.abc import Sequence

import numpy as np

from literal.operators import colshrink, rowsum, svt, unit
from mvsub.numerics.arrays import Array


def tsvd_msc(views: Sequence[Array], lam: float, max_iter: int = 202) -> tuple[Array, Array]:
    """Z and its copy G, indexed [v, i, j], for dense (n, d_v) views."""
    X = [unit(view.T) for view in views]
    V, n = len(X), X[0].shape[1]
    Z, G, W = np.zeros((3, V, n, n))
    E, Y = ([np.zeros_like(X_v) for X_v in X] for _ in range(2))
    mu = rho = 1e-4
    for _ in range(max_iter):
        for v in range(V):
            right = X[v].T @ (Y[v] + mu * (X[v] - E[v])) + rho * G[v] - W[v]
            Z[v] = np.linalg.solve(rho * np.eye(n) + mu * X[v].T @ X[v], right)
            stack = np.vstack([X[u] - X[u] @ Z[u] + Y[u] / mu for u in range(V)])
            E = np.split(colshrink(stack, lam / mu), np.cumsum([len(X_u) for X_u in X])[:-1])
            Y[v] += mu * (X[v] - X[v] @ Z[v] - E[v])
        G[:] = tensor_svt(Z + W / rho, 1 / rho)
        W += rho * (Z - G)
        mu, rho = min(2 * mu, 1e11), min(2 * rho, 1e13)
        gaps = [X[v] - X[v] @ Z[v] - E[v] for v in range(V)] + list(Z - G)
        if max(map(rowsum, gaps)) <= 1e-7:
            break
    return Z, G


def tensor_svt(T: Array, t: float) -> Array:
    """Threshold the singular values of each slice of the FFT along the samples i."""
    slices = np.fft.fft(T, axis=1).swapaxes(0, 1)
    return np.fft.ifft([svt(A, t) for A in slices], axis=0).real.swapaxes(0, 1)
