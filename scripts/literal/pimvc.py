"""PIMVC with a dense n×n inverse and matrix roots. Samples are columns."""

from collections.abc import Sequence

import numpy as np

from literal.operators import basis, binary_knn, lap, polar
from mvsub.numerics.arrays import Array, Mask


def pimvc(
    X: Sequence[Array], o: Mask, k: int, lam: float, beta: float, n_neighbors: int = 3
) -> tuple[Array, list[float]]:
    """Y and the objectives. `o[v, i]` says whether sample i has view v; if not, X holds zeros."""
    views, n = range(len(X)), o.shape[1]
    L, P, roots = np.zeros((n, n)), [], []
    for v in views:
        seen = X[v][:, o[v]]
        L[np.ix_(o[v], o[v])] += lap(binary_knn(seen, n_neighbors))
        P.append(basis(seen - seen.mean(axis=1, keepdims=True))[:, :k].T)
        values, vectors = np.linalg.eigh(X[v] @ X[v].T + lam * np.eye(len(seen)))
        roots.append(vectors @ np.diag(values**-0.5) @ vectors.T)
    inverse = np.linalg.inv(beta * L + np.diag(o.sum(axis=0)))
    history: list[float] = []
    for _ in range(100):
        Y = np.sum([P[v] @ X[v] for v in views], axis=0) @ inverse
        P = [polar(Y @ X[v].T @ roots[v]) @ roots[v] for v in views]
        fit = sum(np.sum(((P[v] @ X[v] - Y) * o[v]) ** 2) + lam * np.sum(P[v] ** 2) for v in views)
        history.append((fit + beta * np.trace(Y @ L @ Y.T)) / sum(np.sum(X[v] ** 2) for v in views))
        if len(history) > 3 and abs(history[-1] - history[-2]) < 1e-5:
            break
    return Y, history
