"""Pairwise co-regularised spectral clustering, with full eigendecompositions."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from literal.operators import top
from mvsub.numerics.arrays import Array


def coreg(views: Sequence[Array], k: int, lam: float, sweeps: int) -> list[Array]:
    """The embedding U_v of each dense (n, d_v) view."""
    N = []
    for X in views:
        D = cdist(X, X)
        K = np.exp(-(D**2) / (2 * np.median(D) ** 2))
        root = np.diag(K.sum(axis=1) ** -0.5)
        N.append(root @ K @ root)
    U = [top(N_v, k) for N_v in N]
    for _ in range(sweeps):
        for v in [*range(1, len(N)), 0]:
            U[v] = top(N[v] + lam * sum(U_u @ U_u.T for u, U_u in enumerate(U) if u != v), k)
    return U
