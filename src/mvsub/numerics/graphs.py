"""Sparse neighbour graphs and their Laplacians. Samples are rows."""

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms

from mvsub.numerics.arrays import EPS, Array, Indices, Matrix, Sparse, dense, max_abs
from mvsub.numerics.products import RowProducts

# Differences below this share of the numbers that they come from are rounding error.
_ROUNDING = 1e-13
# Entries of a temporary array that stays in the processor's cache.
_BLOCK = 2**18
# A shortlist holds this many spare samples, and pays from this many samples per entry.
_SPARE, _SCREEN_ABOVE = 1, 100


def nearest_neighbours(X: Matrix, k: int, queries: Matrix | None = None) -> tuple[Array, Indices]:
    """Squared distances to each sample's k nearest others, ascending, and their indices.

    With `queries`, to each query's k nearest samples of X. The search is exact, goes through the
    distances in blocks of rows, and puts duplicates at distance 0.
    """
    n = X.shape[0]
    if k > (candidates := n - (queries is None)):
        raise ValueError(f"Cannot find {k} neighbours among {candidates} samples. Ask for fewer.")
    if isinstance(X, np.ndarray):
        # ‖x‖² + ‖y‖² − 2xᵀy cancels badly far from the origin.
        mean = X.mean(axis=0, dtype=np.float64)
        X, queries = X - mean, None if queries is None else dense(queries) - mean
        if queries is None and n > _SCREEN_ABOVE * (k + _SPARE):
            return _screened_search(X, k)
    return _search(X, k, X, np.arange(n)) if queries is None else _search(X, k, queries)


def _search(X: Matrix, k: int, Q: Matrix, own: Indices | None = None) -> tuple[Array, Indices]:
    """The search itself, in the precision of X. Query i may not choose the sample `own[i]`."""
    halves = row_norms(X, squared=True) / 2
    products, found = RowProducts(X), []
    for rows in gen_batches(Q.shape[0], max(_BLOCK // X.shape[0], 128)):
        closeness = products(Q[rows])
        closeness -= halves
        if own is not None:
            closeness[np.arange(len(closeness)), own[rows]] = -np.inf
        found.append(_largest_per_row(closeness, k))
    closeness, neighbours = (np.vstack(parts) for parts in zip(*found, strict=True))
    squares = row_norms(Q, squared=True)[:, None]
    distances = squares - 2 * closeness
    return np.where(distances > _ROUNDING * squares, distances, 0), neighbours


def _screened_search(X: Array, k: int) -> tuple[Array, Indices]:
    """Shortlist in single precision, which is twice as fast, and measure the shortlist exactly.

    A row is searched again in full unless a bound on the rounding error proves that no sample off
    its shortlist is nearer than its k-th.
    """
    size = max_abs(X) or 1.0
    single = (X / size).astype(np.float32)
    rough, shortlist = _search(single, k + _SPARE, single, np.arange(len(X)))
    exact = edge_distances(X, shortlist)
    order = np.argsort(exact, axis=1, kind="stable")[:, :k]
    distances = np.take_along_axis(exact, order, axis=1)
    neighbours = np.take_along_axis(shortlist, order, axis=1)

    kth = distances[:, -1] / size**2
    precision = np.finfo(np.float32)
    # A nearer sample y has ‖x‖ + ‖y‖ ≤ 2‖x‖ + √kth.
    reach = 2 * row_norms(X) / size + np.sqrt(kth)
    error = (X.shape[1] + 4) * (precision.eps * reach**2 + precision.tiny)
    if (unsure := np.flatnonzero(rough[:, -1] - error <= kth)).size:
        distances[unsure], neighbours[unsure] = _search(X, k, X[unsure], unsure)
    return distances, neighbours


def _largest_per_row(A: Array, k: int) -> tuple[Array, Indices]:
    """The k largest entries of each row, descending, and their columns; the first of equals.

    The k-th largest of the maxima of groups of columns is a tight lower bound on the k-th largest
    entry. Sorting only what reaches it is several times faster than partitioning whole rows.
    """
    height, width = A.shape
    n_groups = min(max(8 * k, width // 8), width)
    maxima = A[:, : width - width % n_groups].reshape(height, -1, n_groups).max(axis=1)
    bound = np.partition(maxima, -k, axis=1)[:, -k, None]
    rows, columns = np.divmod(np.flatnonzero(bound <= A), width)
    starts = np.searchsorted(rows, np.arange(height))
    places = np.arange(len(rows)) - starts[rows]
    shortlist = np.full((height, places.max() + 1), -np.inf)
    shortlist[rows, places] = A[rows, columns]
    order = np.argsort(-shortlist, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(shortlist, order, axis=1), columns[starts[:, None] + order]


def edge_distances(X: Array, neighbours: Indices) -> Array:
    """The squared distance from each sample i to each of the samples `neighbours[i]`."""
    distances = np.empty(neighbours.shape)
    for rows in gen_batches(len(X), max(_BLOCK // (4 * neighbours.shape[1] * X.shape[1]), 1)):
        differences = X[neighbours[rows]]
        differences -= X[rows, None]
        distances[rows] = np.vecdot(differences, differences)
    return distances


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
    margins[margins <= _ROUNDING * np.abs(costs[:, -1:])] = 0
    gaps = margins.sum(axis=1, keepdims=True)
    uniform = np.full_like(margins, 1 / margins.shape[1])
    return np.divide(margins, gaps, out=uniform, where=gaps > 0), gaps.ravel()


def adaptive_graph(X: Matrix, k: int) -> Sparse:
    """The adaptive-neighbour graph of Nie et al.: rows sum to 1, and it is not symmetric."""
    costs, neighbours = nearest_neighbours(X, k + 1)
    return neighbour_graph(adaptive_weights(costs)[0], neighbours[:, :-1])


def binary_graph(X: Matrix, k: int) -> Sparse:
    """1 where either sample is among the other's k nearest, or among all others if fewer."""
    n = X.shape[0]
    if n == 1:
        return sparse.csr_array((1, 1))
    neighbours = nearest_neighbours(X, min(k, n - 1))[1]
    links = neighbour_graph(np.ones(neighbours.shape), neighbours)
    return links.maximum(links.T).tocsr()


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


def laplacian_trace(L: Sparse, F: Array) -> float:
    """tr(FᵀLF), which for the Laplacian of W is ½·Σ_ij W_ij‖f_i − f_j‖². Never negative."""
    return max(float(np.vdot(F, L @ F)), 0)
