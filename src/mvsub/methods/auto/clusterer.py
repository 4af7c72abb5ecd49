"""Our own recommended clustering method. See docs/methods/auto_paired.md."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from mvsub.diagnostics.calibration import keeping_decisions
from mvsub.methods.auto.base import AutoPaired, Links
from mvsub.methods.auto.fusion import evenly_spread, neighbour_counts
from mvsub.methods.auto.gallery import Gallery
from mvsub.methods.auto.gaussians import fit_mixture
from mvsub.methods.auto.representation import Representation, Samples
from mvsub.methods.auto.separation import cut_at_gaps
from mvsub.methods.auto.spectrum import Spectrum
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, CountOrZero, Seed, estimator
from mvsub.numerics.arrays import Indices, Sparse, one_hot
from mvsub.views.views import Views

_MOST_NEIGHBOURS = 100
_ANCHORS_PER_CLUSTER = 20
_RESTARTS = 8
# The Gaussians ignore the clusters' shapes, so the graph's votes count twice.
_SHARPENING = 2
# As much as a weak link, so that an anchor's own cluster stays open to it.
_OWN_VOTE = 0.01


def _at_gaps(anchors: Samples, found: Indices, n_clusters: int) -> Indices | None:
    present = anchors.scores.present
    is_complete = present.sum(axis=1) == present.any(axis=0).sum()
    return cut_at_gaps(anchors.joint, anchors.residuals, is_complete, found, n_clusters)


def _within(W: Sparse, groups: Indices) -> Sparse:
    """The graph without its links between groups."""
    links = W.tocoo()
    kept = groups[links.row] == groups[links.col]
    return sparse.csr_array((links.data[kept], (links.row[kept], links.col[kept])), shape=W.shape)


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
        keep_gaps: Prefer a cut along clear gaps, however unequal or curved its clusters are.
        random_state: Seeds k-means.

    Attributes:
        affinity_: The sparse (n, n) graph that was cut. Only anchors have edges.

    Examples:
        >>> rng = np.random.default_rng(0)
        >>> y = np.repeat([0, 1, 2], 30)
        >>> Xs = [rng.normal(6 * y[:, None], size=(90, width)) for width in (5, 8)]
        >>> Xs[1][::9] = np.nan  # These samples lack the second view.
        >>> model = AutoClusterer(n_clusters=3, random_state=0).fit(Xs)
        >>> np.bincount(model.labels_).tolist()
        [30, 30, 30]
        >>> model.predict_proba([X[:4] for X in Xs]).shape
        (4, 3)
    """

    warns_of_noise: ClassVar[bool] = True

    n_clusters: Count = AUTO
    n_neighbors: Count | None = None
    n_refinements: CountOrZero = 1
    diffuse: bool = True
    keep_gaps: bool = True
    random_state: Seed = None

    def predict(self, Xs: Any, present: Any = None) -> Indices:
        """The cluster of each new sample. Views may be missing."""
        return self.predict_proba(Xs, present).argmax(axis=1)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        c = self.n_clusters
        fit, anchors, links = self._link_anchors(views)
        sizes, broad = self._neighbour_counts(len(anchors.rows))
        W = links.ranking.graph(sizes)
        graphs = [W, links.ranking.graph([broad])] if broad > max(sizes) else [W]
        found = self._partition(graphs, rng)
        if self.keep_gaps and (groups := _at_gaps(anchors, found, c)) is not None:
            found, W = groups, _within(W, groups)
        shares, gaussians = one_hot(found, c), None
        if self.reassign:
            prior = normalize((W @ shares + _OWN_VOTE * shares) ** _SHARPENING, norm="l1")
            mixture = fit_mixture(anchors.scores, shares, prior, self.view_weights_)
            revised = mixture.posterior(anchors.scores, prior)
            if set(revised.argmax(axis=1)) >= set(found):  # No cluster may lose all its members.
                shares, gaussians = revised, mixture
        votes = keeping_decisions(normalize(W @ shares, norm="l1"), shares.argmax(axis=1))
        gallery = Gallery.fit(anchors.scores, links.metrics, self.view_weights_, W, max(sizes))
        self._keep_anchors(anchors, links, gallery, gaussians, shares, votes)
        placement = sparse.eye_array(views.n_samples, format="csc")[:, anchors.rows].tocsr()
        self.affinity_ = (placement @ W @ placement.T).tocsr()
        return self._extend(fit, anchors.rows, votes).argmax(axis=1)

    def _link_anchors(self, views: Views) -> tuple[Representation, Samples, Links]:
        """All that comes before the cut."""
        c = self.n_clusters
        fit = self._represent(views, c)
        count = max(self.n_anchors, _ANCHORS_PER_CLUSTER * c)
        anchors = fit.samples.take(evenly_spread(fit.samples.joint, count))
        sizes, broad = self._neighbour_counts(len(anchors.rows))
        return fit, anchors, self._link(anchors, c, sizes, self.n_refinements, broad)

    def _neighbour_counts(self, n_anchors: int) -> tuple[list[int], int]:
        """Those of the fine graph, and that of the broad one: the size of a mean cluster."""
        if self.n_neighbors:
            return [self.n_neighbors], self.n_neighbors
        broad = min(n_anchors // self.n_clusters, n_anchors // 3 - 1, _MOST_NEIGHBOURS)
        return neighbour_counts(n_anchors, self.n_clusters), broad

    def _partition(self, graphs: list[Sparse], rng: np.random.RandomState) -> Indices:
        """k-means in the graphs' diffusion maps side by side, so a cut must suit every scale."""
        c = self.n_clusters
        if self.diffuse:
            maps = [Spectrum.of(W, 2 * c + 1).diffusion_map(c) for W in graphs]
        else:
            maps = [normalize(Spectrum.of(W, c).vectors) for W in graphs]
        kmeans = KMeans(c, n_init=_RESTARTS, random_state=rng)
        return kmeans.fit_predict(np.hstack(maps))
