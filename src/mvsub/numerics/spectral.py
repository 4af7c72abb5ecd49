"""Spectral embedding and clustering of a similarity graph."""

import warnings
from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import ArpackError, eigsh
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Array, Indices, Matrix, Sparse, dense, one_hot
from mvsub.numerics.graphs import laplacian, normalise_by_degree
from mvsub.numerics.subspaces import column_signs, leading_eigenpairs, polar

_LARGEST_DENSE_BLOCK = 600
# Up to this size a dense solve takes about as long as so many restarts.
_LARGEST_FALLBACK, _SPARSE_RESTARTS = 6000, 200


def leading_graph_eigenpairs(S: Matrix, count: int) -> tuple[Array, Array]:
    """The `count` largest eigenvalues of a symmetric graph matrix, descending, and their vectors.

    Each connected component is solved alone, because Lanczos iteration can miss the copies of an
    eigenvalue that components share. Pass −L for the smallest eigenvalues of a Laplacian.
    """
    n_components, component = _components(S)
    if n_components == 1:
        return _block_eigenpairs(S, count)
    found = []
    for index in range(n_components):
        members = np.flatnonzero(component == index)
        values, vectors = _block_eigenpairs(S[members][:, members], count)
        found += [(value, members, vector) for value, vector in zip(values, vectors.T, strict=True)]
    # Among eigenvalues that differ by rounding alone, larger components come first.
    found.sort(key=lambda pair: (-round(pair[0], 12), -len(pair[1])))
    embedding = np.zeros((S.shape[0], min(count, len(found))))
    for column, (_, members, vector) in enumerate(found[:count]):
        embedding[members, column] = vector
    return np.array([value for value, _, _ in found[:count]]), embedding


def lowest_eigenpairs(graph: Sparse, count: int) -> tuple[Array, Array]:
    """The smallest eigenvalues of the graph's Laplacian, ascending, and their vectors."""
    values, vectors = leading_graph_eigenpairs(-laplacian(graph), count)
    return -values, vectors


def _components(S: Matrix) -> tuple[int, Indices]:
    # In a dense graph, one or two steps from the first sample mostly reach all the others.
    if isinstance(S, np.ndarray) and (S[0, 1:].all() or S[S[0] != 0].any(axis=0).all()):
        return 1, np.zeros(len(S), dtype=int)
    return connected_components(sparse.csr_array(S != 0), directed=False)


def _block_eigenpairs(S: Matrix, count: int) -> tuple[Array, Array]:
    size = S.shape[0]
    rows_per_vector = 16 if isinstance(S, np.ndarray) else 5  # below which Lanczos does not pay
    if size <= max(_LARGEST_DENSE_BLOCK, rows_per_vector * count):
        return leading_eigenpairs(dense(S), count)
    if not isinstance(S, np.ndarray):
        if size > _LARGEST_FALLBACK:
            return _lanczos(S, count, max_restarts=None)
        # It all but stalls on a graph whose parts hang together by next to nothing.
        with suppress(ArpackError):
            return _lanczos(S, count, max_restarts=_SPARSE_RESTARTS)
        return leading_eigenpairs(S.toarray(), count)
    with suppress(ArpackError):
        values, vectors = _lanczos(S, count, max_restarts=20)
        # Equal values betray a graph that is all but disconnected: copies may have been missed.
        if (-np.diff(values) > 1e-8 * abs(values[0])).all():
            return values, vectors
    return leading_eigenpairs(S, count)


def _lanczos(S: Matrix, count: int, max_restarts: int | None) -> tuple[Array, Array]:
    start, width = np.random.default_rng(0).random(S.shape[0]), max(4 * count, 40)
    values, vectors = eigsh(
        S, k=count, which="LA", v0=start, ncv=width, tol=1e-12, maxiter=max_restarts
    )
    return values[::-1], (vectors * column_signs(vectors))[:, ::-1]


def spectral_clustering(W: Matrix, n_clusters: int, rng: np.random.RandomState) -> Indices:
    """k-means on the unit-length rows of the normalised Laplacian's lowest eigenvectors."""
    _, embedding = leading_graph_eigenpairs(normalise_by_degree(W), n_clusters)
    kmeans = KMeans(n_clusters, n_init=20, max_iter=1000, random_state=rng)
    return kmeans.fit_predict(normalize(embedding))


def component_labels(
    graph: Sparse, n_clusters: int, rng: np.random.RandomState, method: str
) -> Indices:
    """The graph's components, or with a warning its spectral clusters if their number is wrong."""
    found, components = connected_components(graph, directed=False)
    if found == n_clusters:
        return components
    warnings.warn(
        f"{method}'s graph has {found} connected components instead of {n_clusters}, so "
        "spectral clustering divides it. Try another n_neighbors, or a higher max_iter.",
        ConvergenceWarning,
        stacklevel=4,
    )
    return spectral_clustering(graph, n_clusters, rng)


def coefficient_affinity(Z: Array) -> Array:
    """|Z| + |Z|ᵀ: the graph of a self-representation X ≈ XZ."""
    magnitudes = np.abs(Z)
    return magnitudes + magnitudes.T


def rotation_labels(embedding: Array, max_iter: int = 20) -> Indices:
    """Yu and Shi's discretisation: the one-hot Y nearest to a rotation UT of the unit rows U.

    Alternates Y = argmax of UT and T = polar(UᵀY). Unlike scikit-learn's, it has SNFtool's fixed
    start: the middle row, then each time the row most nearly orthogonal to those chosen.
    """
    U = normalize(embedding)
    n, k = U.shape
    chosen, overlap = [max(round(n / 2) - 1, 0)], np.zeros(n)
    for _ in range(k - 1):
        overlap += np.abs(U @ U[chosen[-1]])
        chosen.append(int(overlap.argmin()))
    labels = (U @ U[chosen].T).argmax(axis=1)
    for _ in range(max_iter - 1):
        previous, labels = labels, (U @ polar(U.T @ one_hot(labels, k))).argmax(axis=1)
        if np.array_equal(labels, previous):
            break
    return labels
