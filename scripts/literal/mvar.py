"""MVAR with every product formed anew, step by step as in the authors' program."""

from collections.abc import Sequence

import numpy as np

from literal.propagation import indicator
from mvsub.numerics.arrays import EPS, Array, Indices


def mvar(
    views: Sequence[Array],
    labels: Indices,
    *,
    lam: float = 1000.0,
    r: float = 2.0,
    labelled_weight: float = 1e4,
    max_iter: int = 29,
) -> tuple[Array, list[Array], Array, list[float]]:
    """F, the W_v, w and the objective's history. Call it like `MVAR(...).fit(views, labels)`:
    dense (n, d_v) views, classes from 0 and -1 for unlabelled. The start is deterministic.
    """
    n, V, known = len(labels), len(views), labels >= 0
    A = [np.hstack([X, np.ones((n, 1))]) for X in views]
    F, s = indicator(labels), np.where(known, labelled_weight, 1)
    W = [_first_fit(X[known], F[known], lam) for X in views]
    w, b, e, history = np.full(V, 1 / V), np.ones((V, n)), np.empty(V), []
    for _ in range(max_iter):
        votes = np.sum([w[v] ** r * b[v, :, None] * (A[v] @ W[v]) for v in range(V)], axis=0)
        F[~known] = np.eye(F.shape[1])[votes[~known].argmax(axis=1)]
        for v in range(V):
            b[v] = s / (2 * np.sqrt(((A[v] @ W[v] - F) ** 2).sum(axis=1) + EPS))
            if views[v].shape[1] < n:
                weighted = A[v].T * b[v]
                W[v] = np.linalg.solve(weighted @ A[v] + lam * np.eye(len(weighted)), weighted @ F)
            else:
                W[v] = A[v].T @ np.linalg.solve(A[v] @ A[v].T + np.diag(lam / b[v]), F)
            e[v] = s @ np.linalg.norm(A[v] @ W[v] - F, axis=1) + lam * (W[v] ** 2).sum()
        w = e ** (1 / (1 - r))
        w /= w.sum()
        history.append(float(w**r @ e))
    return F, W, w, history


def _first_fit(X: Array, Y: Array, lam: float) -> Array:
    centred = X - X.mean(axis=0)
    m, d = X.shape
    if d < m:
        slopes = np.linalg.solve(centred.T @ centred + lam * np.eye(d), centred.T @ Y)
    else:
        slopes = centred.T @ np.linalg.solve(centred @ centred.T + lam * np.eye(m), Y)
    return np.vstack([slopes, (Y - X @ slopes).mean(axis=0)])
