"""DSS-MSC as its authors' program computes it. Samples are columns."""

from collections.abc import Sequence

import numpy as np

from literal.operators import colshrink, polar, rowsum, soft, svt
from mvsub.numerics.arrays import EPS, Array


def dss_msc(
    Xs: Sequence[Array],
    H: Array,
    Hs: Sequence[Array],
    *,
    lam: float = 0.1,
    beta: float = 0.001,
    max_iter: int = 100,
    tol: float = 1e-6,
) -> tuple[Array, list[float]]:
    """The affinity, and the largest residual of each iteration.

    Call as `dss_msc([unit(X.T) for X in views], *random_start(n, V, 30, 80, rng))`: dense d_v×n
    views with unit columns, then the starting H and H_v, as the fast solver takes them. An
    H without rows keeps Z at zero, and H_v without rows keep the Z_v at zero.
    """
    (D, n), views = H.shape, range(len(Xs))
    Hs, eye, mu = list(Hs), np.eye(n), 1e-4
    q = D + len(Hs[0])
    Z: Array = np.zeros((n, n))
    Yz = np.zeros((n, n))
    Zs, Q, Y3 = ([Z.copy() for _ in views] for _ in range(3))
    E1, E2, Y1, Y2 = ([np.zeros((q, n)) for _ in views] for _ in range(4))
    P: list[Array] = [np.zeros((q, len(X))) for X in Xs]

    def h_system(v: int) -> tuple[Array, Array]:
        T = eye - Z - Zs[v]
        return P[v] @ Xs[v] - E1[v] + Y1[v] / mu + (E2[v] - Y2[v] / mu) @ T.T, eye + T @ T.T

    history = []
    for _ in range(max_iter):
        for v, X in enumerate(Xs):
            P[v] = polar((np.vstack([H, Hs[v]]) + E1[v] - Y1[v] / mu) @ X.T + EPS)
            N, S = h_system(v)
            Hs[v] = np.linalg.solve(S + 1e-8 * eye, N[D:].T).T
            B = np.vstack([H, Hs[v]])
            Q[v] = soft(Zs[v] + Y3[v] / mu, beta / mu)
            np.fill_diagonal(Q[v], 0)
            right = B.T @ (B - B @ Z - E2[v] + Y2[v] / mu) + Q[v] - Y3[v] / mu
            if q > D:
                Zs[v] = np.linalg.solve(B.T @ B + eye, right)
            G = np.vstack([P[v] @ X - B + Y1[v] / mu, B - B @ (Z + Zs[v]) + Y2[v] / mu])
            E1[v], E2[v] = np.split(colshrink(G, lam / mu), 2)

        J = svt(Z + Yz / mu, 1 / mu)
        Bs = [np.vstack([H, Hv]) for Hv in Hs]
        pull = sum(B.T @ (B - B @ Zs[v] - E2[v] + Y2[v] / mu) for v, B in enumerate(Bs))
        if D > 0:
            Z = np.linalg.solve((1 + 1e-8) * eye + sum(B.T @ B for B in Bs), J - Yz / mu + pull)
        systems = [h_system(v) for v in views]
        S = 1e-8 * eye + sum(S for _, S in systems)
        H = np.linalg.solve(S, np.sum([N[:D] for N, _ in systems], axis=0).T).T

        residuals = [rowsum(Z - J)]
        Yz = Yz + mu * (Z - J)
        for v, X in enumerate(Xs):
            B = np.vstack([H, Hs[v]])
            R1, R2, R3 = P[v] @ X - B - E1[v], B - B @ (Z + Zs[v]) - E2[v], Zs[v] - Q[v]
            Y1[v], Y2[v], Y3[v] = Y1[v] + mu * R1, Y2[v] + mu * R2, Y3[v] + mu * R3
            residuals += [rowsum(R1), rowsum(R2), rowsum(R3)]
        mu = min(1.5 * mu, 1e6)
        history.append(max(residuals))
        if history[-1] < tol:
            break
    return np.mean([np.abs(Z + Zv) + np.abs(Z + Zv).T for Zv in Zs], axis=0), history
