"""One sweep of FPMVS-CAG or IMVC-CBG, with dense residuals. Samples are columns."""

from collections.abc import Sequence

import numpy as np

from literal.operators import polar, simplex
from mvsub.numerics.arrays import Array, Mask


def sweep(
    X: Sequence[Array], o: Mask, A: Array, Z: Array, a: Array, lam: float, weigh_views: bool = True
) -> tuple[Array, Array, Array, float]:
    """The next A, Z and a, and the objective. `o[v, i]` says whether sample i has view v.

    The first sweep has A = 0, Z = [I 0] and equal weights.
    """
    views = range(len(X))
    W = [polar(X[v] @ Z.T @ A.T) if A.any() else np.eye(len(X[v]), len(A)) for v in views]
    A = polar(np.sum([a[v] ** 2 * W[v].T @ X[v] @ Z.T for v in views], axis=0))
    c, Z = a**2 if weigh_views else np.ones(len(X)), Z.copy()
    for i in range(Z.shape[1]):
        pull = np.sum([c[v] * A.T @ W[v].T @ X[v][:, i] for v in views], axis=0)
        Z[:, i] = simplex(pull / (a**2 @ o[:, i] + lam))
    e = np.array([np.sum(((X[v] - W[v] @ A @ Z) * o[v]) ** 2) for v in views])
    a = (1 / e) / np.sum(1 / e)
    return A, Z, a, a**2 @ e + lam * np.sum(Z**2)
