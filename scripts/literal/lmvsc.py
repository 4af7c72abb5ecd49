"""LMVSC after its choice of anchors, with a general solver for each sample's programme."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from mvsub.numerics.arrays import Array


def lmvsc(views: Sequence[Array], anchors: Sequence[Array], k: int, alpha: float) -> Array:
    """The (n, k) embedding. Samples and anchors are rows."""
    Z = [[_mixture(x, A.T, alpha) for x in X] for X, A in zip(views, anchors, strict=True)]
    return np.linalg.svd(np.hstack(Z) / np.sqrt(len(views)))[0][:, :k]


def _mixture(x: Array, A: Array, alpha: float) -> Array:
    m = A.shape[1]
    return minimize(
        lambda z: np.sum((x - A @ z) ** 2) + alpha * z @ z,
        np.full(m, 1 / m),
        jac=lambda z: 2 * A.T @ (A @ z - x) + 2 * alpha * z,
        bounds=[(0, 1)] * m,
        constraints={"type": "eq", "fun": lambda z: z.sum() - 1, "jac": np.ones_like},
        method="SLSQP",
        tol=1e-12,
    ).x
