"""FISH-MML with d×d scatter matrices and explicit kernels. Samples are columns inside."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from literal.operators import unit
from mvsub.numerics.arrays import Array, Indices


def fish_mml(
    views: Sequence[Array],
    labels: Indices,
    *,
    n_components: int | None = None,
    lam1: float = 0.1,
    lam2: float = 1.0,
    max_iter: int = 20,
) -> tuple[Indices, list[Array], list[float]]:
    """Every sample's class, the P_v and the objective's history.

    Call it like `FISHMML(...).fit(views, labels)`: dense (n, d_v) views, classes from 0 and -1 for
    unlabelled, and n_components within each view's rank. The start is deterministic.
    """
    known, V, p = labels >= 0, len(views), n_components or labels.max()
    X, y = [unit(view[known].T) for view in views], labels[known]
    m = len(y)
    H, weight = np.eye(m) - 1 / m, lam2 / (m - 1) ** 2
    S = [_between_scatter(X_v, y) + lam1 * X_v @ H @ X_v.T / m for X_v in X]
    P = [np.linalg.eigh(S_v)[1][:, -p:] for S_v in S]
    K = [X[v].T @ P[v] @ P[v].T @ X[v] for v in range(V)]
    history = []
    for _ in range(max_iter):
        for v in range(V):
            others = sum((K[u] for u in range(V) if u != v), np.zeros((m, m)))
            P[v] = np.linalg.eigh(S[v] + weight * X[v] @ H @ others @ H @ X[v].T)[1][:, -p:]
            K[v] = X[v].T @ P[v] @ P[v].T @ X[v]
        fisher = sum(np.trace(P[v].T @ S[v] @ P[v]) for v in range(V))
        hsic = sum(np.trace(K[v] @ H @ K[u] @ H) for v, u in combinations(range(V), 2))
        history.append(fisher + weight * hsic)
        if len(history) > 1 and abs(history[-1] - history[-2]) <= 1e-6 * history[-2]:
            break
    Z = np.vstack([P[v].T @ unit(views[v].T) for v in range(V)]).T
    gallery = Z[known]
    return y[[((gallery - z) ** 2).sum(axis=1).argmin() for z in Z]], P, history


def _between_scatter(X: Array, y: Indices) -> Array:
    scatter = np.zeros((len(X), len(X)))
    for label in np.unique(y):
        offset = X[:, y == label].mean(axis=1) - X.mean(axis=1)
        scatter += np.mean(y == label) * np.outer(offset, offset)
    return scatter
