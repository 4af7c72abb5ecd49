"""The operators of the transcriptions, each as its definition reads. Samples are columns."""

import numpy as np

from mvsub.numerics.arrays import EPS, Array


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
