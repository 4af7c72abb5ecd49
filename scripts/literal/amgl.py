"""AMGL with dense graphs, step by step as in the authors' program."""

from collections.abc import Sequence

import numpy as np

from literal.operators import ang, sqdist, sym
from literal.propagation import harmonic
from mvsub.numerics.arrays import Array, Indices


def amgl(
    views: Sequence[Array],
    labels: Indices | None = None,
    *,
    n_clusters: int | None = None,
    n_neighbors: int = 5,
    max_iter: int = 100,
) -> tuple[Array, Array, list[float]]:
    """F, w and the objective's history for dense (n, d_v) views. The start is deterministic.

    Give `labels` (classes from 0, -1 for unlabelled) to classify, or `n_clusters` for the
    embedding that k-means then clusters.
    """
    laplacians = []
    for X in views:
        W = sym(ang(sqdist(X.T), n_neighbors))
        degrees = W.sum(axis=1)
        laplacians.append(np.eye(len(W)) - W / np.sqrt(np.outer(degrees, degrees)))
    w, history = np.full(len(views), 1 / len(views)), []
    for _ in range(max_iter):
        L = np.einsum("v,vij->ij", w, laplacians)
        if labels is None:
            F = np.linalg.eigh(L)[1][:, :n_clusters]
        else:
            F = harmonic(L, labels)
            F[labels < 0] /= 2
        t = np.sqrt([np.trace(F.T @ L_v @ F) for L_v in laplacians])
        w = 1 / (2 * t)
        history.append(t.sum())
        if len(history) > 2 and (history[-2] - history[-1]) / history[-2] < 1e-8:
            break
    return F, w, history
