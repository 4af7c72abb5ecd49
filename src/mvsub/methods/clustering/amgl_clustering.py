"""AMGL for clustering."""

import numpy as np
from sklearn.cluster import KMeans

from mvsub.methods import amgl_core
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, NonNegative, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.spectral import leading_graph_eigenpairs
from mvsub.views.views import Views


def update_F(L: Sparse, n_clusters: int) -> Array:
    """The F with FᵀF = I that minimises tr(FᵀLF): the lowest eigenvectors of L."""
    return leading_graph_eigenpairs(-L, n_clusters)[1]


@estimator
class AMGLClustering(Clusterer):
    """Spectral clustering of a self-weighted sum of one fixed graph per view.

    Minimises Σ_v √tr(FᵀL_vF) with FᵀF = I, where L_v is the normalised Laplacian of view v as it
    is given, then runs k-means once on the rows of F. Nie, Li and Li, "Parameter-Free
    Auto-Weighted Multiple Graph Learning", IJCAI 2016.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        n_neighbors: Neighbours of each sample in each view's graph.
        max_iter: The most iterations.
        tol: Stop once the objective falls by no more than this share.
        random_state: Seeds k-means.

    Attributes:
        view_weights_: The weight of each view, scaled to sum to 1.
        affinity_: The sparse (n, n) weighted sum of the views' normalised graphs.
        embedding_: F, of shape (n, n_clusters).

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import AMGLClustering
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = AMGLClustering(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    n_clusters: Count = AUTO
    n_neighbors: Count = 5
    max_iter: Count = 100
    tol: NonNegative = 1e-8
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        self._check_neighbours(views.n_samples, self.n_neighbors)
        graphs = [amgl_core.view_graph(X, self.n_neighbors) for X in views.matrices]
        state, trace = amgl_core.solve(
            graphs, lambda L: update_F(L, self.n_clusters), self.max_iter, self.tol
        )
        self._keep_trace(trace)
        self.view_weights_ = state.w / state.w.sum()
        self.affinity_ = amgl_core.weighted_sum(graphs, self.view_weights_)
        self.embedding_ = state.F
        return KMeans(self.n_clusters, n_init=1, random_state=rng).fit_predict(state.F)
