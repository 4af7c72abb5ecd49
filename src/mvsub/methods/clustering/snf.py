"""SNF: similarity network fusion, as the authors' R package SNFtool computes it."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from sklearn.utils import gen_batches

from mvsub.methods.by_kind import standardised
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, NonNegative, Positive, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Matrix, Sparse
from mvsub.numerics.graphs import normalise_by_degree
from mvsub.numerics.iteration import Trace, iterate
from mvsub.numerics.kernels import snf_kernel, squared_distances, strongest_links
from mvsub.numerics.spectral import leading_graph_eigenpairs, rotation_labels
from mvsub.views.views import Views

# Rows that are diffused at once, so that they stay in the cache.
_ROWS = 64


def normalise(T: Array) -> Array:
    """In place, for a symmetric T: diagonal ½, the rest of each row summing to ½, symmetrised."""
    np.fill_diagonal(T, 0)
    sums = T.sum(axis=1)
    shares = np.divide(0.25, sums, out=np.zeros_like(sums), where=sums > 0)
    for rows in gen_batches(len(T), _ROWS):
        T[rows] *= shares[rows, None] + shares
    np.fill_diagonal(T, 0.5)
    return T


def diffuse(S: Sparse, P: Array) -> Array:
    """SPSᵀ for a symmetric P. Only the lower triangle is computed."""
    T = np.empty_like(P)
    for rows in gen_batches(len(P), _ROWS):
        below = slice(rows.start, None)
        T[below, rows] = block = S[below] @ (S[rows] @ P).T
        T[rows, below] = block.T
    return T


def start(X: Matrix, k: int, width: float, dtype: str) -> tuple[Sparse, Array]:
    """A view's fixed sparse graph S_v, and its first P_v."""
    P = normalise(snf_kernel(squared_distances(X), k, width))
    return strongest_links(P, k).astype(dtype), P.astype(dtype, copy=False)


def fuse(S: Sequence[Sparse], P: list[Array], max_iter: int, tol: float) -> tuple[Array, Trace]:
    """Repeat P_v = normalise(S_v·(mean of the other P_u)·S_vᵀ) for all views at once, in place.

    Returns the normalised mean of the P_v.
    """
    total = sum(P[1:], start=P[0].copy())

    def step() -> dict[str, float]:
        nonlocal total
        for v, graph in enumerate(S):
            # `normalise` undoes any scale, so the sum of the others serves as their mean.
            P[v] = normalise(diffuse(graph, np.subtract(total, P[v], out=P[v])))
        previous, total = total, sum(P[1:], start=P[0].copy())
        previous -= total
        return {"change": np.abs(previous, out=previous).sum() / total.sum()}

    trace = iterate(step, max_iter, lambda history: history["change"][-1] < tol)
    return normalise(total.astype(np.float64)), trace


@estimator
class SNF(Clusterer):
    """Diffuses each view's similarities along the other views' neighbour graphs, and cuts the mean.

    Wang et al., "Similarity Network Fusion for Aggregating Data Types on a Genomic Scale", Nature
    Methods 11, 2014. Features are z-scored first; counts and graphs get rows of unit length.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        n_neighbors: K, the neighbours that set a sample's kernel width and carry the diffusion.
        width: μ, the factor of the kernel's width.
        max_iter: The most sweeps.
        tol: Stop once the mean network changes by less than this share. 0 is the authors' rule.
        dtype: The precision of the sweeps.
        random_state: Unused: the method is deterministic.

    Attributes:
        affinity_: The fused (n, n) network.
        embedding_: The leading eigenvectors that were discretised, (n, n_clusters).

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import SNF
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = SNF(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    n_clusters: Count = AUTO
    n_neighbors: Count = 20
    width: Positive = 0.5
    max_iter: Count = 20
    tol: NonNegative = 1e-3
    dtype: Literal["float32", "float64"] = "float32"
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return n_samples**2 * (np.dtype(self.dtype).itemsize * len(widths) + 24)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        if len(views.matrices) < 2:
            raise ValueError("SNF fuses two or more views, but got one. Use concat_spectral.")
        self._check_neighbours(views.n_samples, self.n_neighbors)
        starts = (start(X, self.n_neighbors, self.width, self.dtype) for X in standardised(views))
        S, P = map(list, zip(*starts, strict=True))
        self.affinity_, trace = fuse(S, P, self.max_iter, self.tol)
        self._keep_trace(trace)
        del P
        graph = normalise_by_degree(self.affinity_)
        self.embedding_ = leading_graph_eigenpairs(graph, self.n_clusters)[1]
        return rotation_labels(self.embedding_)
