"""CLRS (Ding and Fu, 2018), step by step."""

from collections.abc import Sequence

import numpy as np

from literal.operators import basis, colshrink, soft
from mvsub.numerics.arrays import Array, Indices


def svt_as_coded(A: Array, t: float) -> Array:
    """Of the singular values above t, the first becomes σ₁ − t and the others −t."""
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    weights = np.where(sigma > t, -t, 0)
    weights[0] = max(sigma[0] - t, 0)
    return (U * weights) @ Vt


def clrs(
    Xs: list[Array],
    labels: Indices,
    start: tuple[Array, Sequence[Sequence[Array]]],
    max_iter: int,
    low_rank: bool = True,
    gamma: float = 10.0,
    lam: float = 1e-3,
    mu: float = 0.1,
    rho: float = 1.1,
) -> Array:
    """Call as `clrs(Xs, labels, start, max_iter)` with one d×n_v matrix per view; returns P (d×p).

    `labels` runs over the views in turn. `start` holds P and, for each view, the tuple
    (Z_v, F_v, P_v, G_v, Y_v, E_v, Q_v), as `random_start` draws them.
    """
    V, X, kappa = len(Xs), np.hstack(Xs), int(low_rank)
    d, n = X.shape
    same_class = labels[:, None] == labels
    M = 2 * same_class / same_class.sum(axis=1) - 1 / n + 1e-3 * np.eye(n)
    P = start[0]
    Z, F, Ps, G, Y, E, Q = map(list, zip(*start[1], strict=True))
    K, R = np.zeros_like(P), np.zeros_like(P)
    for iteration in range(max_iter):
        if iteration > 0:
            XZ = X @ np.hstack(Z)
            T = gamma * XZ @ M @ XZ.T + mu * XZ @ XZ.T + mu * (1 + kappa + V**2) * np.eye(d)
            B = kappa * (mu * K + R)
            for v, X_v in enumerate(Xs):
                B += mu * (Ps[v] - G[v]) - Y[v] + X @ Z[v] @ (Q[v] + mu * (Ps[v].T @ X_v - E[v])).T
            P = basis(np.linalg.solve(T, B))
        C = P.T @ X
        for v, X_v in enumerate(Xs):
            J = svt_as_coded(Z[v] + F[v] / mu, 1 / mu)
            right = C.T @ (Ps[v].T @ X_v - E[v] + Q[v] / mu) + J - F[v] / mu
            Z[v] = np.linalg.solve(C.T @ C + np.eye(n), right)
            E[v] = colshrink(Ps[v].T @ X_v - C @ Z[v] + Q[v] / mu, lam / mu)
            G[v] = soft(Ps[v] - P + Y[v] / mu, lam / mu)
            right = X_v @ (C @ Z[v] - E[v] - Q[v] / mu).T + P + G[v] - Y[v] / mu
            Ps[v] = np.linalg.solve(X_v @ X_v.T + np.eye(d), right)
            F[v] = F[v] + mu * (Z[v] - J)
            Q[v] = Q[v] + mu * (Ps[v].T @ X_v - C @ Z[v] - E[v])
            Y[v] = Y[v] + mu * (Ps[v] - P - G[v])
        (a, U), (b, W) = np.linalg.eigh(gamma * C.T @ C), np.linalg.eigh(M)
        Omega = np.hstack(Z) - np.hstack(F) / mu
        solution = U @ (U.T @ Omega @ W / (1 + np.outer(np.maximum(a, 0), b))) @ W.T
        Z = np.hsplit(solution, np.cumsum([X_v.shape[1] for X_v in Xs[:-1]], dtype=int))
        if low_rank:
            K = svt_as_coded(P - R / mu, 1 / mu)
            R = R + mu * (P - K)
        mu = min(rho * mu, 1e7)
    return P


def random_start(
    Xs: list[Array], p: int, rng: np.random.RandomState
) -> tuple[Array, list[list[Array]]]:
    """A start for `clrs` with entries uniform in (0, 1)."""
    d, sizes = len(Xs[0]), [X_v.shape[1] for X_v in Xs]
    n = sum(sizes)
    shapes = [[(n, n_v)] * 2 + [(d, p)] * 3 + [(p, n_v)] * 2 for n_v in sizes]
    return rng.random((d, p)), [[rng.rand(*shape) for shape in view] for view in shapes]
