"""The clustering control: spectral clustering of the concatenated views."""

import numpy as np

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.concatenation import concatenate_scaled
from mvsub.methods.parameters import AUTO, Count, Seed, estimator
from mvsub.numerics.arrays import Indices
from mvsub.numerics.graphs import nearest_neighbours, neighbour_graph, symmetrise
from mvsub.numerics.spectral import spectral_clustering
from mvsub.views.views import Views


@estimator
class ConcatSpectral(Clusterer):
    """Spectral clustering of one nearest-neighbour graph on all views side by side.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        n_neighbors: How many other samples each sample is linked to, if there are that many.
        random_state: Seeds k-means.

    Attributes:
        affinity_: The sparse graph: 1 between mutual neighbours and ½ between one-sided ones.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import ConcatSpectral
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = ConcatSpectral(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    n_clusters: Count = AUTO
    n_neighbors: Count = 10
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        k = min(self.n_neighbors, views.n_samples - 1)
        _, neighbours = nearest_neighbours(concatenate_scaled(views.matrices, views.kinds), k)
        self.affinity_ = symmetrise(neighbour_graph(np.ones(neighbours.shape), neighbours))
        return spectral_clustering(self.affinity_, self.n_clusters, rng)
