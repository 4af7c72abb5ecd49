"""EE-R-IMVC with full eigendecompositions. Samples are columns of X, and rows of H."""

from collections.abc import Sequence

import numpy as np

from literal.operators import basis, polar, sqdist, zscore
from mvsub.numerics.arrays import Array, Mask


def ee_imvc(
    X: Sequence[Array], o: Mask, k: int, lam: float, kernel: str, n_iter: int
) -> tuple[Array, Array, list[float]]:
    """H, β and the objectives. `o[v, i]` says whether sample i has view v."""
    views, n = range(len(X)), o.shape[1]
    K = [_kernel(zscore(X[v][:, o[v]]), kernel) for v in views]
    G = [np.eye(n)[:, o[v]] for v in views]
    beta = np.full(len(X), 1 / np.sqrt(len(X)))
    H0 = basis(np.sum([beta[v] * G[v] @ K[v] @ G[v].T for v in views], axis=0))[:, :k]
    Hv = [G[v] @ basis(K[v])[:, :k] for v in views]
    W: list[Array] = [np.eye(k) for _ in views]

    def fused() -> Array:
        return sum(beta[v] * Hv[v] @ W[v] for v in views) + lam * H0

    history = []
    for _ in range(n_iter):
        H = polar(fused())
        for v in views:
            W[v] = polar(Hv[v].T @ H)
            if not o[v].all():
                Hv[v][~o[v]] = polar(H[~o[v]] @ W[v].T)
        t = np.array([np.trace(H.T @ Hv[v] @ W[v]) for v in views])
        beta = t / np.linalg.norm(t)
        history.append(np.trace(H.T @ fused()))
    return H, beta, history


def _kernel(X: Array, kernel: str) -> Array:
    K = X.T @ X if kernel == "linear" else np.exp(-sqdist(X) / sqdist(X).mean())
    J = np.eye(len(K)) - 1 / len(K)
    K = J @ K @ J
    return K / np.sqrt(np.outer(np.diag(K), np.diag(K)))
