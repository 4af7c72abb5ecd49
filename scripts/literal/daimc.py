"""DAIMC with n×n masks, a Sylvester solver and d×d inverses. Samples are columns."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_sylvester

from mvsub.numerics.arrays import Array, Indices, Mask

Factors = tuple[Array, list[Array], list[Array]]


def start(X: Sequence[Array], o: Mask, labels: Sequence[Indices], k: int) -> Factors:
    """H, U and B from each view's clusters. `o[v, i]` says whether sample i has view v."""
    H = np.mean([np.eye(k)[found] + 0.1 for found in labels], axis=0)
    Q, U = np.diag(H.sum(axis=0)), []
    for X_v, o_v, found in zip(X, o, labels, strict=True):
        filled = np.where(o_v, X_v, X_v[:, o_v].mean(axis=1, keepdims=True))
        centres = np.column_stack([filled[:, found == j].mean(axis=1) for j in range(k)])
        U.append((centres + 0.1) @ Q)
    B = [np.linalg.solve(U_v @ U_v.T + 1e-5 * np.eye(len(U_v)), U_v) for U_v in U]
    return H @ np.linalg.inv(Q), U, B


def sweep(
    X: Sequence[Array], o: Mask, factors: Factors, alpha: float, beta: float
) -> tuple[Factors, float]:
    """The next factors and their objective."""
    (H, _, B), views = factors, range(len(X))
    W = [np.diag(o_v.astype(float)) for o_v in o]
    U = [
        solve_sylvester(alpha * B[v] @ B[v].T, H.T @ W[v] @ H, X[v] @ W[v] @ H + alpha * B[v])
        for v in views
    ]

    def misfit() -> float:
        return sum(np.sum(((X[v] - U[v] @ H.T) @ W[v]) ** 2) for v in views)

    previous = None
    for _ in range(30):
        A, C = [X[v].T @ U[v] for v in views], [U[v].T @ U[v] for v in views]
        N = sum(W[v] @ (_plus(A[v]) + H @ _plus(-C[v])) for v in views)
        M = sum(W[v] @ (_plus(-A[v]) + H @ _plus(C[v])) for v in views)
        H = H * np.sqrt(N / np.maximum(M, 1e-10))
        if previous is not None and abs(misfit() - previous) / previous < 1e-4:
            break
        previous = misfit()
    Q = np.diag(H.sum(axis=0))
    H, U = H @ np.linalg.inv(Q), [U_v @ Q for U_v in U]
    B = [np.linalg.solve(U[v] @ U[v].T + beta / 2 * np.diag(1 / _rows(B[v])), U[v]) for v in views]
    identity = np.eye(H.shape[1])
    penalty = sum(np.sum((B[v].T @ U[v] - identity) ** 2) + beta * _rows(B[v]).sum() for v in views)
    return (H, U, B), misfit() + alpha * penalty


def _plus(M: Array) -> Array:
    return (np.abs(M) + M) / 2


def _rows(B: Array) -> Array:
    return np.sqrt(np.sum(B**2, axis=1) + 1e-10)
