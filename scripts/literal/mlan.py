"""MLAN with dense distances and graphs, step by step as in the authors' program."""

from collections.abc import Sequence

import numpy as np

from literal.operators import ang, lap, simplex, sqdist, sym
from literal.propagation import harmonic
from mvsub.numerics.arrays import EPS, Array, Indices


def mlan(
    views: Sequence[Array],
    labels: Indices | None = None,
    *,
    n_clusters: int = 0,
    n_neighbors: int = 9,
    lam: float = 10.0,
    max_iter: int = 30,
) -> tuple[Array, Array, list[float]]:
    """S, F and a history for dense (n, d_v) views. The start is deterministic.

    Give `labels` (classes from 0, -1 for unlabelled) to classify: the history is the watched
    quantity. Or give `n_clusters`: the clusters are the components of S, and the history is λ.
    """
    c, k = n_clusters if labels is None else labels.max() + 1, n_neighbors
    D = [sqdist(_standardise(X.T)) for X in views]
    mean = np.mean(D, axis=0)
    nearest = np.argsort(mean, axis=1)[:, 1 : k + 2]
    delta = np.take_along_axis(mean, nearest, axis=1)
    alpha = (k * delta[:, k] - delta[:, :k].sum(axis=1)).mean() / 2
    S = sym(ang(mean, k))
    F = np.linalg.eigh(lap(S))[1][:, :c]
    history = []
    for _ in range(max_iter):
        w = [1 / (2 * np.sqrt(np.vdot(D_v, S))) for D_v in D]
        D = [w_v * D_v for w_v, D_v in zip(w, D, strict=True)]
        C = sum(D) + lam * sqdist(F.T)
        S = np.zeros_like(C)
        for i, columns in enumerate(nearest[:, :k]):
            S[i, columns] = simplex(-C[i, columns] / (2 * alpha))
        S = sym(S)
        if labels is not None:
            F = harmonic(lap(S), labels)
            fit = sum(w_v * np.vdot(D_v, S) for w_v, D_v in zip(w, D, strict=True))
            history.append(fit + alpha * np.linalg.norm(S, 2) ** 2)
            if len(history) > 2 and (history[-2] - history[-1]) / history[-2] < 1e-8:
                break
            continue
        history.append(lam)
        values, vectors = np.linalg.eigh(lap(S))
        if values[:c].sum() > 1e-10:
            lam, F = 2 * lam, vectors[:, :c]
        elif values[: c + 1].sum() < 1e-10:
            lam /= 2
        else:
            break
    return S, F, history


def _standardise(X: Array) -> Array:
    return (X - X.mean(axis=0)) / np.maximum(X.std(axis=0, ddof=1), EPS)
