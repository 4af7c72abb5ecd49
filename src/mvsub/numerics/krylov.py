"""Eigenvectors that an outer iteration refines as it goes."""

import numpy as np
from scipy import linalg

from mvsub.numerics.arrays import Array
from mvsub.numerics.subspaces import leading_eigenpairs

# Up to this size, the exact eigenvectors cost no more than a few products.
_LARGEST_EXACT = 300
_PRODUCTS = 4


def lower_eigenvectors(L: Array, F: Array) -> tuple[Array, float]:
    """Orthonormal columns nearer than F to the lowest eigenvectors of L, and their tr(FᵀLF).

    They minimise that trace within the span of F, LF, L²F, …, so it never rises. For a small L
    they are the eigenvectors themselves.
    """
    n, k = F.shape
    if n <= max(_LARGEST_EXACT, _PRODUCTS * k):
        values, vectors = leading_eigenpairs(-L, k)
        return vectors, float(-values.sum())
    basis, images = F, L @ F
    for _ in range(_PRODUCTS - 1):
        block = linalg.qr(np.hstack([basis, images[:, -k:]]), mode="economic")[0][:, -k:]
        basis, images = np.hstack([basis, block]), np.hstack([images, L @ block])
    values, vectors = leading_eigenpairs(-basis.T @ images, k)
    return basis @ vectors, float(-values.sum())
