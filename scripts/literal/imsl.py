"""IMSL's Algorithm 1 with n×n matrices, full SVDs and a general Sylvester solver."""

from dataclasses import dataclass, field

import numpy as np
from scipy import linalg

from literal.operators import lap, maxabs, polar, soft, sqdist, svt, unit
from mvsub.numerics.arrays import Array, Indices


@dataclass
class Run:
    """P before the first iteration and after each, the residuals, and what the thresholds did."""

    path: list[Array]
    residuals: list[float] = field(default_factory=list)
    active: set[str] = field(default_factory=set)  # those of J_c, J_v, K and E that left zero


def targets(X: Array, labels: Indices, p: int) -> Array:
    """(1–2), by one dense generalised eigenproblem on the complement of the constant vector."""
    D = sqdist(X)
    G, same = np.exp(-D / (2 * D.mean())), labels[:, None] == labels
    Q = linalg.null_space(np.ones((1, len(labels))))
    Y = Q @ linalg.eigh(Q.T @ lap(G * same) @ Q, Q.T @ lap(G * ~same) @ Q)[1]
    zeros = len(np.unique(labels)) - 1
    null = linalg.orth(Y[:, :zeros])
    Y[:, :zeros] = null @ np.linalg.svd(null.T @ X.T)[0]
    Y = unit(Y[:, :p])
    return (Y * np.sign(Y[np.abs(Y).argmax(axis=0), np.arange(p)])).T


def graph(X: Array, allowed: Array, k: int) -> Array:
    """(10–11): the Laplacian of the graph from each sample to its k nearest allowed others."""
    W = np.zeros(allowed.shape)
    for i, row in enumerate(sqdist(X)):
        W[i, [j for j in np.argsort(row) if allowed[i, j] and j != i][:k]] = 1
    return lap(np.maximum(W, W.T))


def whiten(X: Array, damping: float) -> Array:
    """The input of the stable variant, for an X of full row rank."""
    covariance = np.cov(X, bias=True)
    covariance += damping * np.trace(covariance) / len(X) * np.eye(len(X))
    return unit(np.linalg.solve(linalg.sqrtm(covariance), X - X.mean(axis=1, keepdims=True)))


def sylvester(A: Array, laplacian: Array, alpha: float, right: Array) -> Array:
    """2α·AᵀA·Z·L + (AᵀA + I)·Z = right, in the standard form AᵀA·Z + Z·S = right·S."""
    S = np.linalg.inv(np.eye(len(laplacian)) + 2 * alpha * laplacian)
    return linalg.solve_sylvester(A.T @ A, S, right @ S)


def zeros(count: int, *shape: int) -> list[Array]:
    return [np.zeros(shape) for _ in range(count)]


def imsl(
    X: Array,
    labels: Indices,
    views: Indices,
    P: Array,
    max_iter: int = 50,
    *,
    stable: bool = False,
    lam: float = 0.01,
    alpha: float = 0.01,
    class_neighbors: int = 5,
    view_neighbors: int = 10,
    mu: float = 1e-6,
    rho: float = 1.3,
    ridge: float | None = None,
    tol: float = 1e-6,
    latent: bool = True,
    dual: bool = True,
) -> Run:
    """Run IMSL, or the stable variant, on the estimator's input: X has samples as rows.

    P (d×p) is the start: `IMSL(keep_path=True).fit(X, labels, views).path_[0].T` is the
    estimator's. The targets and graphs are built first, so to time the iterations alone, subtract
    the time of a call with `max_iter=0`.
    """
    X = whiten(X.T, 0.3) if stable else X.T
    ridge = ridge or (1.0 if stable else 1e-6)
    (d, n), p = X.shape, P.shape[1]
    Y = targets(X, labels, p)
    same_class, same_view = labels[:, None] == labels, views[:, None] == views
    L_c = graph(X, same_class, class_neighbors)
    L_v = graph(X, same_view & ~same_class, view_neighbors)

    Z_c, Z_v, J_v, Y2, Y3 = zeros(5, n, n)
    L, K, Y4 = zeros(3, p, p)
    E, Y1 = zeros(2, p, n)
    run = Run([P])
    for _ in range(max_iter):
        A = P.T @ X
        T = Y - L @ Y - E + Y1 / mu
        J_c = svt(Z_c + Y2 / mu, 1 / mu)  # (16)
        Z_c = sylvester(A, L_c, alpha, A.T @ (T - A @ Z_v) + J_c - Y2 / mu)  # (18)
        if dual:
            J_v = svt(Z_v + Y3 / mu, 1 / mu)  # (17)
            Z_v = sylvester(A, L_v, alpha, A.T @ (T - A @ Z_c) + J_v - Y3 / mu)  # (19)
        Z = Z_c + Z_v
        if latent:
            K = svt(L + Y4 / mu, 1 / mu)  # (20)
            L = (Y - A @ Z - E + Y1 / mu) @ Y.T + K - Y4 / mu
            L = L @ np.linalg.inv(Y @ Y.T + np.eye(p))  # (21)
        E = soft(Y - A @ Z - L @ Y + Y1 / mu, lam / mu)  # (22)

        M, T = X @ Z, Y - L @ Y - E + Y1 / mu
        H = 2 * alpha * X @ (Z_c @ L_c @ Z_c.T - Z_v @ L_v @ Z_v.T) @ X.T + M @ M.T
        delta = ridge * np.sum(M**2) / d
        P = polar(np.linalg.solve(H + delta * np.eye(d), M @ T.T + stable * delta * P))  # (23)

        gaps = [Y - P.T @ M - L @ Y - E, Z_c - J_c, Z_v - J_v, L - K]
        Y1, Y2, Y3, Y4 = (old + mu * gap for old, gap in zip((Y1, Y2, Y3, Y4), gaps, strict=True))
        mu = min(rho * mu, 1e6)

        run.path.append(P)
        run.residuals.append(max(map(maxabs, gaps)))
        thresholded = {"J_c": J_c, "J_v": J_v, "K": K, "E": E}
        run.active |= {name for name, value in thresholded.items() if value.any()}
        if run.residuals[-1] < tol:
            break
    return run
