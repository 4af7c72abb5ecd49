"""SNF with dense matrices, step by step as in SNFtool."""

from collections.abc import Sequence

import numpy as np

from literal.operators import discretise, snf_kernel, sqdist, strongest, sym, top, zscore
from mvsub.numerics.arrays import Array, Indices


def snf(
    views: Sequence[Array], n_clusters: int, K: int = 20, width: float = 0.5, sweeps: int = 20
) -> tuple[Array, Indices]:
    """The fused network of dense (n, d_v) views, and its clusters."""
    P = [sym(_norm(snf_kernel(sqdist(zscore(X.T)), K, width))) for X in views]
    S = [strongest(P_v, K) for P_v in P]
    for _ in range(sweeps):
        T = [S_v @ np.mean(P[:v] + P[v + 1 :], axis=0) @ S_v.T for v, S_v in enumerate(S)]
        P = [sym(_norm(T_v)) for T_v in T]
    W = sym(_norm(np.mean(P, axis=0)))
    root = np.diag(W.sum(axis=1) ** -0.5)
    return W, discretise(top(root @ W @ root, n_clusters))


def _norm(M: Array) -> Array:
    others = M - np.diag(np.diag(M))
    return others / (2 * others.sum(axis=1, keepdims=True)) + np.eye(len(M)) / 2
