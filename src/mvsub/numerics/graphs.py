"""Sparse neighbour graphs and their Laplacians. Samples are rows."""

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from mvsub.numerics.arrays import EPS, Array, Indices, Matrix, Sparse


def nearest_neighbours(X: Matrix, k: int) -> tuple[Array, Indices]:
    """Squared distances to each sample's k nearest others, ascending, and their indices."""
    search = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(X)
    distances, neighbours = search.kneighbors()
    return distances**2, neighbours


def neighbour_graph(weights: Array, neighbours: Indices, n_columns: int | None = None) -> Sparse:
    """The graph whose row i holds `weights[i]` in the columns `neighbours[i]`."""
    n, k = neighbours.shape
    parts = (weights.flatten(), neighbours.flatten(), np.arange(0, n * k + 1, k))
    return sparse.csr_array(parts, shape=(n, n_columns or n))


def adaptive_weights(costs: Array) -> tuple[Array, Array]:
    """Weights on the first k of each row's k + 1 ascending costs δ, and the gaps g.

    With g = k·δ_{k+1} − Σ_{j≤k} δ_j, the weights s_j = (δ_{k+1} − δ_j)/g minimise
    Σ_j δ_j·s_j + (g/2)‖s‖² over the simplex. Equal costs share the weight equally.
    """
    margins = costs[:, -1:] - costs[:, :-1]
    gaps = margins.sum(axis=1, keepdims=True)
    uniform = np.full_like(margins, 1 / margins.shape[1])
    return np.divide(margins, gaps, out=uniform, where=gaps > 0), gaps.ravel()


def adaptive_graph(X: Matrix, k: int) -> Sparse:
    """The adaptive-neighbour graph of Nie et al.: rows sum to 1, and it is not symmetric."""
    costs, neighbours = nearest_neighbours(X, k + 1)
    return neighbour_graph(adaptive_weights(costs)[0], neighbours[:, :-1])


def symmetrise(S: Sparse) -> Sparse:
    """(S + Sᵀ)/2."""
    return ((S + S.T) / 2).tocsr()


def laplacian(W: Sparse) -> Sparse:
    """diag(W1) − W, for a symmetric W."""
    return (sparse.diags_array(W.sum(axis=1)) - W).tocsr()


def normalise_by_degree(W: Matrix) -> Matrix:
    """Δ^(−½)·W·Δ^(−½) with Δ = diag(W1). The identity minus it is the normalised Laplacian."""
    scale = sparse.diags_array(1 / np.sqrt(W.sum(axis=1) + EPS), format="csr")
    return scale @ W @ scale
