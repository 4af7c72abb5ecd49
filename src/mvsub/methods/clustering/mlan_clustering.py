"""MLAN for clustering."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from mvsub.methods import mlan_core
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, Positive, Seed, estimator
from mvsub.numerics.arrays import Indices
from mvsub.numerics.iteration import Trace, iterate
from mvsub.numerics.spectral import component_labels, lowest_eigenpairs
from mvsub.views.views import Views


def solve(state: mlan_core.State, lam: float, max_iter: int) -> Trace:
    """Update w and S, then double or halve λ, until the graph has as many components as F columns.

    The Laplacian has one zero eigenvalue per component, so counting components replaces the
    authors' test on eigenvalues, and eigenvectors are needed only while there are too few.
    """
    n_clusters = state.F.shape[1]

    def step() -> dict[str, float]:
        nonlocal lam
        mlan_core.update_weights(state)
        mlan_core.update_graph(state, lam)
        graph = state.graph
        found = connected_components(graph, directed=False, return_labels=False)
        measured = {"components": found, "lam": lam}
        if found < n_clusters:
            lam *= 2
            state.F = lowest_eigenpairs(graph, n_clusters)[1]
        elif found > n_clusters:
            lam /= 2
        return measured

    return iterate(step, max_iter, lambda history: history["components"][-1] == n_clusters)


@estimator
class MLANClustering(Clusterer):
    """Learns one graph from all views whose connected components are the clusters.

    Minimises Σ_v √(Σ_ij ‖x_i^v − x_j^v‖²·S_ij) + α‖S‖² + 2λ·tr(FᵀLF) with FᵀF = I, after
    standardising each sample within each view. Nie, Cai and Li, "Multi-View Clustering and
    Semi-Supervised Classification with Adaptive Neighbours", AAAI 2017.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        n_neighbors: Neighbours of each sample, chosen once at the start. It also sets α.
        lam: The first λ. It is doubled or halved until the graph has n_clusters components.
        max_iter: The most iterations.
        random_state: Seeds the spectral clustering that takes over if that never happens.

    Attributes:
        view_weights_: The weight of each view's distances in the graph, scaled to sum to 1.
        affinity_: The sparse, symmetric (n, n) similarities.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import MLANClustering
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = MLANClustering(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    n_clusters: Count = AUTO
    n_neighbors: Count = 9
    lam: Positive = 10.0
    max_iter: Count = 30
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return mlan_core.memory_needed(n_samples, widths)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        self._check_neighbours(views.n_samples, self.n_neighbors)
        state = mlan_core.start(views.matrices, self.n_neighbors, self.n_clusters)
        self._keep_trace(solve(state, self.lam, self.max_iter))
        self.view_weights_, self.affinity_ = state.view_shares, state.graph
        return component_labels(self.affinity_, self.n_clusters, rng, "MLAN")
