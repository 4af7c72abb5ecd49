"""SMCC with dense graphs, kernels and distances, as docs/methods/smcc.md states it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from literal.operators import ang, lap, sqdist, sym, unit
from literal.propagation import harmonic
from mvsub.numerics.arrays import Array, Indices


@dataclass(frozen=True)
class Result:
    projections: list[Array]
    w: Array
    S: Array
    F: Array
    objective: list[float]


def smcc(
    views: Sequence[Array],
    labels: Indices,
    *,
    n_components: int = 30,
    extra_axes: int = 10,
    n_neighbors: int = 9,
    beta: float = 10.0,
    lam: float = 0.1,
    r: float = 5.0,
    max_iter: int = 30,
    tol: float = 2e-4,
) -> Result:
    """Call it like `SMCC(...).fit(views, labels)`: two or more dense (n, d_v) views, classes from 0
    and -1 for unlabelled. The start is deterministic, and the preparation is included.

    Products are taken in their cheap order and H is applied by centring, so the only step of cubic
    cost in n is the solve for F.
    """
    n, V, p, k, delta = len(labels), len(views), n_components, n_neighbors, 0.05
    X, axes = zip(*(_prepare(view.T, p + extra_axes) for view in views), strict=True)
    pairs = list(combinations(range(V), 2))
    P = [np.eye(len(X_v))[:, :p] for X_v in X]
    D = [sqdist(P[v].T @ X[v]) for v in range(V)]
    K = [_centred_kernel(P[v].T @ X[v]) for v in range(V)]
    S = ang(sum(D[1:], D[0]), k)
    L = lap(sym(S))
    a = np.array([np.vdot(S, D_v) / n + delta for D_v in D])
    b = [np.linalg.norm(_centred_kernel(X_v)) / (n - 1) for X_v in X]
    w, F, history = np.full(V, 1 / V), np.zeros((n, labels.max() + 1)), []
    for _ in range(max_iter):
        c = V ** (r - 1) * w**r / a
        for v in range(V):
            others = sum(K[u] / (b[v] * b[u]) for u in range(V) if u != v)
            M = 2 * c[v] / n * L - beta / (len(pairs) * (n - 1) ** 2) * others
            P[v] = np.linalg.eigh(X[v] @ M @ X[v].T)[1][:, :p]
            K[v] = _centred_kernel(P[v].T @ X[v])

        D = [sqdist(P[v].T @ X[v]) for v in range(V)]
        w = (np.array([np.vdot(S, D_v) / n + delta for D_v in D]) / a) ** (1 / (1 - r))
        w /= w.sum()

        c = V ** (r - 1) * w**r / a
        C = sum(c[v] * D[v] for v in range(V)) + lam * sqdist(F.T)
        S = ang(C, k)
        nearest = np.sort(C, axis=1)[:, 1 : k + 2]
        alpha = (k * nearest[:, k] - nearest[:, :k].sum(axis=1)) / 2

        L = lap(sym(S))
        F = harmonic(L, labels)

        hsic = [np.vdot(K[v], K[u]) / ((n - 1) ** 2 * b[v] * b[u]) for v, u in pairs]
        history.append(
            sum(c[v] * (np.vdot(S, D[v]) / n + delta) for v in range(V))
            + alpha @ (S**2).sum(axis=1) / n
            + 2 * lam / n * np.trace(F.T @ L @ F)
            + beta * (1 - np.mean(hsic))
        )
        if len(history) > 1 and abs(history[-1] - history[-2]) <= tol * history[-2]:
            break
    return Result([axes[v] @ P[v] for v in range(V)], w, S, F, history)


def _prepare(X: Array, n_axes: int) -> tuple[Array, Array]:
    deviation = X.std(axis=1, keepdims=True)
    X = unit((X - X.mean(axis=1, keepdims=True)) / np.where(deviation > 0, deviation, 1))
    X = X - X.mean(axis=1, keepdims=True)
    U, sigma, _ = np.linalg.svd(X, full_matrices=False)
    axes = U[:, sigma > 1e-5 * sigma[0]][:, :n_axes]
    X = axes.T @ X
    return X / np.sqrt((X**2).sum(axis=0).mean()), axes


def _centred_kernel(Z: Array) -> Array:
    """HKH for K = ZᵀZ."""
    centred = Z - Z.mean(axis=1, keepdims=True)
    return centred.T @ centred
