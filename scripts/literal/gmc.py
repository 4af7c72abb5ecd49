"""GMC with dense graphs, row by row as in the authors' program."""

from collections.abc import Sequence

import numpy as np

from literal.operators import ang, lap, simplex, sqdist, sym, zscore
from mvsub.numerics.arrays import EPS, Array


def gmc(
    views: Sequence[Array], c: int, K: int = 15, lam: float = 1.0, max_iter: int = 20
) -> tuple[Array, Array, list[float]]:
    """The symmetrised U, the view weights and each iteration's λ, for dense (n, d_v) views."""
    e = [sqdist(zscore(X).T) for X in views]
    V, n = len(e), len(e[0])
    S = np.array([ang(e_v, K) for e_v in e])
    U, w = S.mean(axis=0), np.full(V, 1 / V)
    F = np.linalg.eigh(lap(sym(U)))[1][:, :c]
    history = []
    for _ in range(max_iter):
        S = np.zeros_like(S)
        for v, i in np.ndindex(V, n):
            near = np.argsort(e[v][i])[1 : K + 2]
            d = e[v][i, near] - 2 * w[v] * U[i, near]
            S[v, i, near] = np.maximum((d[K] - d) / (K * d[K] - d[:K].sum() + EPS), 0)
        w = np.array([1 / (2 * np.linalg.norm(U - S_v)) for S_v in S])
        g, U = sqdist(F.T), np.zeros((n, n))
        for i in range(n):
            support = S[:, i].any(axis=0)
            q = [S[v, i, support] - lam * g[i, support] / (2 * V * w[v]) for v in range(V)]
            U[i, support] = simplex(np.mean(q, axis=0))
        history.append(lam)
        values, vectors = np.linalg.eigh(lap(sym(U)))
        if values[:c].sum() > 1e-10:
            lam, F = 2 * lam, vectors[:, :c]
        elif values[: c + 1].sum() < 1e-10:
            lam /= 2
        else:
            break
    return sym(U), w, history
