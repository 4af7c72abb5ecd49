"""Our own recommended clustering method. See docs/methods/auto_paired.md."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from mvsub.methods.assurance.confidence import own_share
from mvsub.methods.auto_paired.base import AutoPaired
from mvsub.methods.auto_paired.graph import AnchorSpace, evenly_spread
from mvsub.methods.auto_paired.metrics import refined
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import Count, CountOrZero, Seed, estimator
from mvsub.methods.views import Views
from mvsub.numerics.arrays import Array, Indices, Sparse, one_hot
from mvsub.numerics.graphs import normalise_by_degree, symmetrise
from mvsub.numerics.spectral import leading_graph_eigenpairs, spectral_clustering

_FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 8, 40
_ANCHORS_PER_CLUSTER = 20
_DECAY = 1.5


def diffusion_map(W: Sparse, n_clusters: int) -> Array:
    """The normalised Laplacian's 2c + 1 lowest eigenvectors, weighted by exp(−1.5·μ/μ_{c+1}).

    A cut after c eigenvectors loses a cluster whenever a tight clique takes one of them. Here the
    weights fade, and are the same for any scale of the eigenvalues μ.
    """
    values, vectors = leading_graph_eigenpairs(normalise_by_degree(W), 2 * n_clusters + 1)
    mu = np.maximum(1 - values, 0)
    return vectors * np.exp(-_DECAY * mu / max(mu[n_clusters], 1e-9))


@estimator
class AutoClusterer(AutoPaired, Clusterer):
    """Diffusion clustering in a joint space of the views, under a metric re-learned from it.

    It takes sparse and missing views, and its cost is linear in the number of samples. For the
    shared parameters and attributes, see `AutoPaired`.

    Args:
        n_clusters: The number of clusters.
        n_neighbors: Neighbours of each anchor. None: half the mean cluster size, from 8 to 40.
        n_refinements: How often the metric is re-learned from the clusters found so far.
        diffuse: Cluster a diffusion map. If off, the usual `n_clusters` eigenvectors.
        random_state: Seeds k-means.

    Attributes:
        affinity_: The sparse (n, n) graph that was cut. Only anchors have edges.
    """

    warns_of_noise: ClassVar[bool] = True

    n_clusters: Count = 8
    n_neighbors: Count | None = None
    n_refinements: CountOrZero = 1
    diffuse: bool = True
    random_state: Seed = None

    def predict_proba(self, Xs: Any, present: Any = None) -> Array:
        """Each cluster's share of a new sample's nearest fitted ones. Views may be missing."""
        return self._vote_on_new(Xs, present)

    def predict(self, Xs: Any, present: Any = None) -> Indices:
        """The cluster of each new sample. Views may be missing."""
        return self.predict_proba(Xs, present).argmax(axis=1)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        c = self.n_clusters
        Z = self._embed(views, c)
        anchors = evenly_spread(Z, max(self.n_anchors, _ANCHORS_PER_CLUSTER * c))
        half_cluster = round(len(anchors) / (2 * c))
        k = self.n_neighbors or min(max(half_cluster, _FEWEST_NEIGHBOURS), _MOST_NEIGHBOURS)
        first = AnchorSpace.fit(Z[anchors], self._first_metric(Z, c), k)
        W = first_graph = symmetrise(first.links())
        found, spaces = self._partition(W, rng), [first]
        for _ in range(self.n_refinements):
            learned = AnchorSpace.fit(Z[anchors], refined(Z[anchors], found, first.metric), k)
            W = first_graph + symmetrise(learned.links())
            found, spaces = self._partition(W, rng), [first, learned]
        placement = sparse.eye_array(len(Z), format="csr")[:, anchors]
        self.affinity_ = (placement @ W @ placement.T).tocsr()
        self._keep_anchors(spaces, one_hot(found, c))
        shares = self._extend(Z, anchors, self.anchor_scores_)
        self.confidence_ = shares.max(axis=1)
        self.confidence_[anchors] = own_share(W, found)
        return shares.argmax(axis=1)

    def _partition(self, W: Sparse, rng: np.random.RandomState) -> Indices:
        if not self.diffuse:
            return spectral_clustering(W, self.n_clusters, rng)
        kmeans = KMeans(self.n_clusters, n_init=20, random_state=rng)
        return kmeans.fit_predict(normalize(diffusion_map(W, self.n_clusters)))
