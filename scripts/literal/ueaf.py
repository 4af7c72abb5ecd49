"""UEAF with dense inverses and explicit inferred views. Samples are columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from literal.operators import binary_knn, lap, polar, simplex, sqdist, sym, top
from mvsub.numerics.arrays import Array, Mask


@dataclass
class Unknowns:
    U: list[Array]
    E: list[Array]
    S: Array
    F: Array
    a: Array


def sweep(
    X: Sequence[Array], o: Mask, now: Unknowns, lam1: float, lam2: float, lam3: float, r: float
) -> tuple[Array, float]:
    """Update `now` in place; return P and the objective. Absent columns of X are zero."""
    views, n = range(len(X)), o.shape[1]
    c = now.a**r

    def completed(v: int) -> Array:
        return X[v] + now.E[v] @ np.eye(n)[~o[v]]

    pulled = np.sum([c[v] * now.U[v].T @ completed(v) for v in views], axis=0)
    P = pulled @ np.linalg.inv(np.eye(n) + lam2 * lap(sym(now.S**2))) / c.sum()
    scores = -lam3 * sqdist(now.F.T) / (2 * lam2 * c.sum() * np.maximum(sqdist(P), 1e-10))
    now.S = np.array([np.insert(simplex(np.delete(scores[i], i)), i, 0) for i in range(n)])
    now.F = top(-lap(sym(now.S)), len(P))
    e = np.zeros(len(X))
    for v in views:
        L = lap(binary_knn(X[v].T, 7))
        now.U[v] = polar(completed(v) @ P.T)
        now.E[v] = np.linalg.inv(np.eye(len(L)) + lam1 * L) @ now.U[v] @ P[:, ~o[v]]
        e[v] = np.sum((completed(v) - now.U[v] @ P) ** 2)
        e[v] += lam1 * np.trace(now.E[v].T @ L @ now.E[v]) + lam2 / 2 * np.sum(sqdist(P) * now.S**2)
    now.a = e ** (1 / (1 - r)) / np.sum(e ** (1 / (1 - r)))
    objective = now.a**r @ e + lam3 * np.trace(now.F.T @ lap(sym(now.S)) @ now.F)
    return P, objective / sum(np.sum(X_v**2) for X_v in X)
