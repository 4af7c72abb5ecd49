"""The operators of the transcriptions, each as its definition reads. Samples are columns."""

import numpy as np

from mvsub.numerics.arrays import EPS, Array, Indices


def unit(X: Array) -> Array:
    return X / np.maximum(np.linalg.norm(X, axis=0), 1e-12)


def soft(A: Array, t: float) -> Array:
    return np.sign(A) * np.maximum(np.abs(A) - t, 0)


def colshrink(A: Array, t: float) -> Array:
    return A * np.maximum(1 - t / np.maximum(np.linalg.norm(A, axis=0), 1e-300), 0)


def svt(A: Array, t: float) -> Array:
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    return (U * np.maximum(sigma - t, 0)) @ Vt


def polar(A: Array) -> Array:
    U, _, Vt = np.linalg.svd(A, full_matrices=False)
    return U @ Vt


def basis(A: Array) -> Array:
    U = np.linalg.svd(A, full_matrices=False)[0]
    return U * np.sign(U[np.abs(U).argmax(axis=0), np.arange(U.shape[1])])


def maxabs(A: Array) -> float:
    return float(np.abs(A).max())


def rowsum(A: Array) -> float:
    return float(np.linalg.norm(A, np.inf))


def sqdist(X: Array) -> Array:
    squares = (X**2).sum(axis=0)
    return np.maximum(squares[:, None] + squares - 2 * X.T @ X, 0)


def sym(S: Array) -> Array:
    return (S + S.T) / 2


def lap(W: Array) -> Array:
    return np.diag(W.sum(axis=1)) - W


def ang(D: Array, k: int) -> Array:
    """The adaptive-neighbour graph of a matrix of squared distances."""
    S = np.zeros_like(D)
    for i, row in enumerate(D):
        order = np.argsort(row, kind="stable")
        nearest = order[order != i][: k + 1]
        delta = row[nearest]
        S[i, nearest[:k]] = (delta[k] - delta[:k]) / (k * delta[k] - delta[:k].sum() + EPS)
    return S


def simplex(a: Array) -> Array:
    u = np.sort(a)[::-1]
    theta = (np.cumsum(u) - 1) / np.arange(1, len(a) + 1)
    return np.maximum(a - theta[u > theta][-1], 0)


def top(S: Array, k: int) -> Array:
    return np.linalg.eigh(S)[1][:, ::-1][:, :k]


def zscore(X: Array) -> Array:
    return (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, ddof=1, keepdims=True)


def snf_kernel(D: Array, k: int, width: float = 0.5) -> Array:
    m = np.sort(D, axis=1)[:, 1 : k + 1].mean(axis=1)
    sigma = width * (m[:, None] + m + D) / 3
    return np.exp(-(D**2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))


def strongest(W: Array, k: int) -> Array:
    S = np.array([np.where(row >= np.sort(row)[-k], row, 0) for row in W])
    return S / S.sum(axis=1, keepdims=True)


def discretise(U: Array) -> Indices:
    """Yu and Shi's rotation of an embedding whose rows are samples."""
    U = unit(U.T).T
    n, k = U.shape
    T: Array = np.zeros((k, k))
    T[:, 0] = U[round(n / 2) - 1]
    for j in range(1, k):
        T[:, j] = U[np.abs(U @ T).sum(axis=1).argmin()]
    for _ in range(20):
        labels = (U @ T).argmax(axis=1)
        T = polar(U.T @ np.eye(k)[labels])
    return labels


def binary_knn(X: Array, k: int) -> Array:
    D = sqdist(X) + np.diag(np.full(X.shape[1], np.inf))
    W = (np.sort(D, axis=1)[:, min(k, len(D) - 1) - 1, None] >= D).astype(float)
    return np.maximum(W, W.T)
