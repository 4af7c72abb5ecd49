"""Our own recommended semi-supervised method. See docs/methods/auto_paired.md."""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from mvsub.diagnostics.calibration import calibrated, keeping_decisions
from mvsub.methods.auto.base import AutoPaired, Links
from mvsub.methods.auto.fusion import evenly_spread
from mvsub.methods.auto.gallery import Gallery
from mvsub.methods.auto.gaussians import fit_mixture
from mvsub.methods.auto.metrics import refined
from mvsub.methods.auto.reduction import Scores
from mvsub.methods.auto.representation import Samples
from mvsub.methods.auto.spectrum import leaving_shares
from mvsub.methods.parameters import Count, CountOrZero, Seed, estimator
from mvsub.methods.semi_supervised.base import UNLABELLED, SemiSupervisedClassifier
from mvsub.numerics.arrays import Array, Indices, Sparse, one_hot
from mvsub.numerics.graphs import laplacian, nearest_neighbours, neighbour_graph, symmetrise
from mvsub.numerics.harmonic import harmonic
from mvsub.views.views import Views

_LABELLED_ANCHORS_PER_CLASS = 20
# With few labels, harmonic shares are far flatter than their accuracy warrants.
_SHARPENING = 4
_CHEAPER = 0.8


def choose_anchors(Z: Array, labels: Indices, count: int) -> Indices:
    """`count` samples spread over the data, and some labelled ones of every class."""
    chosen = [evenly_spread(Z, count)]
    for label in range(labels.max() + 1):
        members = np.flatnonzero(labels == label)
        chosen.append(members[evenly_spread(Z[members], _LABELLED_ANCHORS_PER_CLASS)])
    return np.unique(np.concatenate(chosen))


def with_others(W: Sparse, gallery: Gallery, others: Scores) -> Sparse:
    """The anchors' graph W, then `others`: each links to its nearest anchors."""
    if not len(others.present):
        return W
    to_anchors = neighbour_graph(*gallery.search(others), W.shape[0])
    links = sparse.vstack([W, to_anchors], format="csr")
    links.resize((links.shape[0], links.shape[0]))
    return symmetrise(links)


def propagate(W: Sparse, Z: Array, labels: Indices) -> Array:
    """Harmonic class shares. A sample that no label reaches copies the nearest one in Z that is."""
    F = np.maximum(harmonic(laplacian(W), labels, labels.max() + 1), 0)
    reached = F.any(axis=1)
    if not reached.all():
        F[~reached] = F[reached][nearest_neighbours(Z[reached], 1, Z[~reached])[1][:, 0]]
    return F


def balance(F: Array, labels: Indices) -> Array:
    """Class mass normalisation: weigh each class by its number of labels over its total mass."""
    gains = np.bincount(labels[labels != UNLABELLED]) / F.sum(axis=0)
    return normalize(F * gains, norm="l1")


@estimator
class AutoClassifier(AutoPaired, SemiSupervisedClassifier):
    """Label propagation on a graph that fuses the views by their neighbours' ranks.

    It takes sparse, graph and missing views, and its cost is linear in the number of samples. For
    the shared parameters and attributes, see `AutoPaired`.

    Args:
        n_neighbors: Neighbours of each sample, if there are that many.
        n_refinements: How often the metrics are re-learned: from the graph, then from the labels.
        balance_classes: Pull the classes' sizes towards their shares of the given labels, unless
            that forces a cut through a class.
        random_state: Unused: the method is deterministic.

    Attributes:
        label_distributions_: (n_samples, n_classes) calibrated probabilities of the fitted samples.

    Examples:
        >>> rng = np.random.default_rng(0)
        >>> y = np.repeat([0, 1, 2], 30)
        >>> Xs = [rng.normal(6 * y[:, None], size=(90, width)) for width in (5, 8)]
        >>> Xs[1][::9] = np.nan  # These samples lack the second view.
        >>> few_labels = np.where(np.arange(90) % 10 == 1, y, -1)
        >>> model = AutoClassifier().fit(Xs, few_labels)
        >>> float(np.mean(model.transduction_ == y))
        1.0
    """

    n_neighbors: Count = 10
    n_refinements: CountOrZero = 2
    balance_classes: bool = True
    random_state: Seed = None

    def predict(self, Xs: Any, present: Any = None) -> Any:
        """The most probable class of each new sample."""
        best = self.predict_proba(Xs, present).argmax(axis=1)
        return self.classes_[best]

    def _fit(self, views: Views, labels: Indices) -> Array:
        c = len(self.classes_)
        fit = self._represent(views, c, labels)
        samples = fit.samples
        chosen = choose_anchors(samples.joint, labels[samples.rows], self.n_anchors)
        # Labels take part, however few of the labelled samples are anchors.
        others = np.setdiff1d(np.flatnonzero(labels[samples.rows] != UNLABELLED), chosen)
        nodes = samples.take(np.concatenate([chosen, others]))
        F = self._extend(fit, nodes.rows, self._label_nodes(nodes, labels[nodes.rows], len(chosen)))
        known = labels != UNLABELLED
        F[known], self.confidence_[known] = one_hot(labels[known], c), 1
        self.label_distributions_ = F
        return F

    def _label_nodes(self, nodes: Samples, labels: Indices, n_anchors: int) -> Array:
        """Class probabilities of the graph's nodes, of which the first are the anchors."""
        anchors, others = map(nodes.take, np.split(np.arange(len(labels)), [n_anchors]))
        links = self._link(
            anchors, len(self.classes_), [self.n_neighbors], min(self.n_refinements, 1)
        )
        W, gallery = self._graph_and_gallery(anchors, links)
        graph = with_others(W, gallery, others.scores)
        F = self._spread(graph, nodes.joint, labels)
        for _ in range(self.n_refinements - 1):
            links = self._link_by_labels(anchors, F[:n_anchors].argmax(axis=1))
            learned, gallery = self._graph_and_gallery(anchors, links)
            graph = with_others(W + learned, gallery, others.scores)
            F = self._spread(graph, nodes.joint, labels)
        spread, gaussians = F, None
        if self.reassign:
            prior = normalize(F**_SHARPENING, norm="l1")
            found = one_hot(F.argmax(axis=1), F.shape[1])
            gaussians = fit_mixture(nodes.scores, found, prior, self.view_weights_)
            F = gaussians.posterior(nodes.scores, prior)
        votes = normalize(graph @ F, norm="l1")
        again = partial(self._spread, graph, nodes.joint)
        P = calibrated(spread, votes, labels, nodes.joint[:, 0], again)
        P = keeping_decisions(P, F.argmax(axis=1))
        self._keep_anchors(anchors, links, gallery, gaussians, F[:n_anchors], P[:n_anchors])
        return P

    def _graph_and_gallery(self, anchors: Samples, links: Links) -> tuple[Sparse, Gallery]:
        W = links.ranking.graph([self.n_neighbors])
        return W, Gallery.fit(
            anchors.scores, links.metrics, self.view_weights_, W, self.n_neighbors
        )

    def _link_by_labels(self, anchors: Samples, found: Indices) -> Links:
        """The ranking under metrics that tell apart the classes found so far."""
        scores, c = anchors.scores, len(self.classes_)
        views = zip(scores.blocks, scores.present.T, self._first_metrics(scores, c), strict=True)
        metrics = [
            refined(T[rows], found[rows], first) if len(set(found[rows])) > 1 else first
            for T, rows, first in views
        ]
        joint_metric = refined(anchors.joint, found, self._first_metric(anchors.joint, c))
        return Links(self._rank(anchors, metrics, joint_metric, self.n_neighbors), metrics)

    def _spread(self, W: Sparse, Z: Array, labels: Indices) -> Array:
        F = propagate(W, Z, labels)
        if not self.balance_classes:
            return F
        balanced = balance(F, labels)
        # Labels may have been chosen class by class. Their shares then force a cut through a class.
        free, forced = (leaving_shares(W, each.argmax(axis=1)).mean() for each in (F, balanced))
        return F if free < _CHEAPER * forced else balanced
