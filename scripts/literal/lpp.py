"""LPP (He and Niyogi, 2003), step by step."""

import numpy as np

from literal.operators import sqdist, unit
from mvsub.numerics.arrays import Array


def lpp(X: Array, p: int, k: int = 5, share: float = 1.0) -> Array:
    """Call as `lpp(X, p)` with X of shape d×n; returns P, one direction per column."""
    D = sqdist(X)
    t, W = np.sqrt(D).mean(), np.zeros_like(D)
    for i, row in enumerate(D):
        order = np.argsort(row)
        nearest = order[order != i][:k]
        W[i, nearest] = np.exp(-row[nearest] / (2 * t**2))
    W = np.maximum(W, W.T)
    root = np.sqrt(W.sum(axis=1))
    U, sigma, Rt = np.linalg.svd((X - X.mean(axis=1, keepdims=True)) * root, full_matrices=False)
    totals = np.cumsum(sigma[sigma**2 > 1e-10 * sigma[0] ** 2])
    rank = np.argmax(totals >= share * totals[-1]) + 1
    theta, Q = np.linalg.eigh(Rt[:rank] @ (W / np.outer(root, root)) @ Rt[:rank].T)
    return unit(U[:, :rank] / sigma[:rank] @ Q[:, theta >= 1e-3][:, ::-1][:, :p])
