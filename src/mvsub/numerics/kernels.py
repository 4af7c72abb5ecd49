"""Dense similarities between all pairs of samples. Samples are rows."""

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from mvsub.numerics.arrays import Array, Matrix, Sparse, dense
from mvsub.numerics.products import gram

# Differences below this share of the numbers that they come from are rounding error.
_ROUNDING = 1e-13
# Rows of an n×n matrix that are worked on at once, so that temporaries stay in the cache.
_ROWS = 64
# Above this share of stored entries, a dense product is faster than a sparse one.
_DENSE_ABOVE = 0.05


def densify_if_faster(X: Matrix) -> Matrix:
    """X as an array if it is too full to gain from sparse products, as after imputation."""
    return dense(X) if X.size > _DENSE_ABOVE * X.shape[0] * X.shape[1] else X


def squared_distances(X: Matrix) -> Array:
    """‖x_i − x_j‖² for all pairs. Duplicates are at distance 0."""
    X = densify_if_faster(X)
    if isinstance(X, np.ndarray):
        X = X - X.mean(axis=0)  # ‖x‖² + ‖y‖² − 2xᵀy cancels badly far from the origin
    D = gram(X)
    squares = D.diagonal().copy()
    for rows in gen_batches(len(D), _ROWS):
        sums = squares[rows, None] + squares
        block = sums - 2 * D[rows]
        np.multiply(block, block > _ROUNDING * sums, out=D[rows])
    return D


def snf_kernel(D: Array, k: int, width: float = 0.5) -> Array:
    """The similarities of Wang et al. (2014): the normal density of D_ij with deviation σ_ij.

    σ_ij = width·(m_i + m_j + D_ij)/3, where m_i is the mean of D_ij over i's k nearest others.
    """
    batches = list(gen_batches(len(D), _ROWS))
    # The k + 1 smallest include the diagonal's 0.
    m = np.concatenate([np.partition(D[rows], k)[:, : k + 1].sum(axis=1) for rows in batches]) / k
    # A sample with k duplicates has m = 0, and its density would drown all the others.
    m = np.where(m > 0, m, m[m > 0].min() if m.any() else 1)
    W = np.empty_like(D)
    for rows in batches:
        precision = (3 / width) / (m[rows, None] + m + D[rows])
        W[rows] = np.exp(-0.5 * (D[rows] * precision) ** 2) * precision / np.sqrt(2 * np.pi)
    return W


def strongest_links(W: Array, k: int) -> Sparse:
    """Each row's entries that reach its k-th largest, the diagonal included, scaled to sum to 1."""
    blocks = []
    for rows in gen_batches(len(W), _ROWS):
        kth = np.partition(W[rows], -k)[:, -k, None]
        kept = W[rows] * (W[rows] >= (1 - _ROUNDING) * kth)
        blocks.append(sparse.csr_array(kept / kept.sum(axis=1, keepdims=True)))
    return sparse.vstack(blocks, format="csr")
