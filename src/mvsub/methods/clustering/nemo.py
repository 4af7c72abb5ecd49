"""NEMO: neighbourhood-based multi-omics clustering."""

from collections.abc import Sequence

import numpy as np

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.clustering.observed import ObservedView, standardised_views
from mvsub.methods.parameters import AUTO, Count, Seed, estimator
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.graphs import normalise_by_degree
from mvsub.numerics.kernels import snf_kernel, squared_distances, strongest_links
from mvsub.numerics.spectral import leading_graph_eigenpairs, rotation_labels
from mvsub.views.views import Views


def relative_similarity(view: ObservedView, n_neighbors: int) -> Array:
    """R, whose row i holds the SNF kernel at i's nearest neighbours, scaled to sum to 1."""
    k = min(n_neighbors, view.X.shape[0] - 1)
    if k == 0:
        return np.ones((1, 1))
    return strongest_links(snf_kernel(squared_distances(view.X), k), k).toarray()


def average_similarity(views: Sequence[ObservedView], n_neighbors: Sequence[int]) -> Array:
    """The mean of R + Rᵀ over the views that a pair shares, or over all pairs if it shares none."""
    present = np.column_stack([view.present for view in views]).astype(np.float32)
    n = len(present)
    A = np.zeros((n, n))
    for view, k in zip(views, n_neighbors, strict=True):
        view.add_block(A, relative_similarity(view, k))
    A = A + A.T
    shared = present @ present.T
    apart = shared == 0
    A /= np.maximum(shared, 1, out=shared)
    n_pairs = n * (n - 1) - np.count_nonzero(apart)
    A[apart] = (A.sum() - A.trace()) / max(n_pairs, 1)
    return A


@estimator
class NEMO(Clusterer):
    """Averages the views' neighbour graphs over the views that each pair of samples shares.

    Features are z-scored first, and spectral clustering divides the average. Rappoport and Shamir,
    "NEMO: Cancer Subtyping by Integration of Partial Multi-omic Data", Bioinformatics 2019.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        n_neighbors: Neighbours of each sample in each view, itself included. None is the mean
            size of a cluster in that view.
        random_state: Unused: NEMO is deterministic.

    Attributes:
        affinity_: The dense, symmetric (n, n) similarities.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import NEMO
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = NEMO(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    handles_missing_views = True

    n_clusters: Count = AUTO
    n_neighbors: Count | None = None
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return 8 * 5 * n_samples**2

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        sizes = views.present.sum(axis=0) / self.n_clusters
        counts = [self.n_neighbors or max(round(size), 2) for size in sizes]
        self.affinity_ = average_similarity(standardised_views(views), counts)
        graph = normalise_by_degree(self.affinity_)
        return rotation_labels(leading_graph_eigenpairs(graph, self.n_clusters)[1])
