"""Our own recommended clustering method. See docs/methods/auto_paired.md."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from mvsub.diagnostics.calibration import keeping_decisions
from mvsub.methods.auto.base import AutoPaired, Samples
from mvsub.methods.auto.fusion import evenly_spread
from mvsub.methods.auto.gallery import Gallery
from mvsub.methods.auto.gaussians import fit_mixture
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, CountOrZero, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Sparse, one_hot
from mvsub.numerics.graphs import normalise_by_degree
from mvsub.numerics.spectral import leading_graph_eigenpairs, spectral_clustering
from mvsub.views.views import Views

_FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 8, 40
_ANCHORS_PER_CLUSTER = 20
_DECAY = 1.5
# As much as a weak link, so that an anchor's own cluster stays open to it.
_OWN_VOTE = 0.01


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
    """Diffusion clustering of a graph that fuses the views by their neighbours' ranks.

    It takes sparse, graph and missing views, and its cost is linear in the number of samples. For
    the shared parameters and attributes, see `AutoPaired`.

    Args:
        n_clusters: The number of clusters, or "auto" to choose it. See `Clusterer`.
        n_neighbors: Neighbours of each anchor. None: 8, beside half the mean cluster size up to 40.
        n_refinements: How often each view's metric is re-learned from the graph.
        diffuse: Cluster a diffusion map. If off, the usual `n_clusters` eigenvectors.
        random_state: Seeds k-means.

    Attributes:
        affinity_: The sparse (n, n) graph that was cut. Only anchors have edges.
    """

    warns_of_noise: ClassVar[bool] = True

    n_clusters: Count = AUTO
    n_neighbors: Count | None = None
    n_refinements: CountOrZero = 1
    diffuse: bool = True
    random_state: Seed = None

    def predict_proba(self, Xs: Any, present: Any = None) -> Array:
        """Each cluster's share of a new sample's neighbours. Views may be missing."""
        return self._vote_on_new(Xs, present)

    def predict(self, Xs: Any, present: Any = None) -> Indices:
        """The cluster of each new sample. Views may be missing."""
        return self.predict_proba(Xs, present).argmax(axis=1)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        c = self.n_clusters
        views, anchors, W, gallery = self._link_anchors(views)
        shares, gaussians = one_hot(self._partition(W, rng), c), None
        if self.reassign:
            prior = normalize(W @ shares + _OWN_VOTE * shares, norm="l1")
            gaussians = fit_mixture(anchors.scores, shares, prior, self.view_weights_)
            shares = gaussians.posterior(anchors.scores, prior)
        votes = keeping_decisions(normalize(W @ shares, norm="l1"), shares.argmax(axis=1))
        self._keep_anchors(gallery, gaussians, shares, votes)
        placement = sparse.eye_array(views.n_samples, format="csc")[:, anchors.rows].tocsr()
        self.affinity_ = (placement @ W @ placement.T).tocsr()
        shares = self._extend(views, anchors.rows, votes)
        self.confidence_ = shares.max(axis=1)
        return shares.argmax(axis=1)

    def _link_anchors(self, views: Views) -> tuple[Views, Samples, Sparse, Gallery]:
        """All that comes before the cut."""
        c = self.n_clusters
        views, samples = self._represent(views, c)
        count = max(self.n_anchors, _ANCHORS_PER_CLUSTER * c)
        anchors = samples.take(evenly_spread(samples.joint, count))
        sizes = self._neighbour_counts(len(anchors.rows))
        W, gallery = self._link(anchors, c, sizes, self.n_refinements)
        return views, anchors, W, gallery

    def _neighbour_counts(self, n_anchors: int) -> list[int]:
        """Few neighbours keep small clusters apart, and many keep large ones whole."""
        half_cluster = round(n_anchors / (2 * self.n_clusters))
        wide = min(max(half_cluster, _FEWEST_NEIGHBOURS), _MOST_NEIGHBOURS)
        return [self.n_neighbors] if self.n_neighbors else [_FEWEST_NEIGHBOURS, wide]

    def _partition(self, W: Sparse, rng: np.random.RandomState) -> Indices:
        if not self.diffuse:
            return spectral_clustering(W, self.n_clusters, rng)
        kmeans = KMeans(self.n_clusters, n_init=20, random_state=rng)
        return kmeans.fit_predict(normalize(diffusion_map(W, self.n_clusters)))
