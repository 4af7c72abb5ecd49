"""Our own recommended semi-supervised method. See docs/methods/auto_paired.md."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from mvsub.methods.auto_paired.base import AutoPaired
from mvsub.methods.auto_paired.graph import AnchorSpace, evenly_spread
from mvsub.methods.auto_paired.metrics import refined
from mvsub.methods.parameters import Count, CountOrZero, Seed, estimator
from mvsub.methods.semi_supervised.base import UNLABELLED, SemiSupervisedClassifier
from mvsub.methods.views import Views
from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.graphs import laplacian, nearest_neighbours, symmetrise
from mvsub.numerics.harmonic import harmonic

_LABELLED_ANCHORS_PER_CLASS = 20


def choose_anchors(Z: Array, labels: Indices, count: int) -> Indices:
    """`count` samples spread over the data, and some labelled ones of every class."""
    chosen = [evenly_spread(Z, count)]
    for label in range(labels.max() + 1):
        members = np.flatnonzero(labels == label)
        chosen.append(members[evenly_spread(Z[members], _LABELLED_ANCHORS_PER_CLASS)])
    return np.unique(np.concatenate(chosen))


def anchor_graph(space: AnchorSpace, others: Array) -> Sparse:
    """The symmetric graph on the anchors, then `others`: each links to its nearest anchors."""
    blocks = [space.links(), space.links(others)] if len(others) else [space.links()]
    links = sparse.vstack(blocks, format="csr")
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
    """Label propagation in a joint space of the views, under a metric re-learned from its result.

    It takes sparse and missing views, and its cost is linear in the number of samples. For the
    shared parameters and attributes, see `AutoPaired`.

    Args:
        n_neighbors: Neighbours of each sample, if there are that many.
        n_refinements: How often the metric is re-learned from the labels found so far.
        balance_classes: Pull the classes' sizes towards their shares of the given labels.
        random_state: Unused: the method is deterministic.

    Attributes:
        label_distributions_: (n_samples, n_classes) class probabilities of the fitted samples.
    """

    n_neighbors: Count = 10
    n_refinements: CountOrZero = 2
    balance_classes: bool = True
    random_state: Seed = None

    def predict_proba(self, Xs: Any, present: Any = None) -> Array:
        """Class probabilities of new samples, in the order of `classes_`. Views may be missing."""
        return self._vote_on_new(Xs, present)

    def predict(self, Xs: Any, present: Any = None) -> Any:
        """The most probable class of each new sample."""
        best = self.predict_proba(Xs, present).argmax(axis=1)
        return self.classes_[best]

    def _fit(self, views: Views, labels: Indices) -> Array:
        Z = self._embed(views, len(self.classes_))
        anchors = choose_anchors(Z, labels, self.n_anchors)
        # Every label takes part, however few of the labelled samples are anchors.
        nodes = np.concatenate(
            [anchors, np.setdiff1d(np.flatnonzero(labels != UNLABELLED), anchors)]
        )
        F = self._label_nodes(Z[nodes], labels[nodes], len(anchors))
        self.label_distributions_ = self._extend(Z, nodes, F)
        self.confidence_ = self.label_distributions_.max(axis=1)
        return self.label_distributions_

    def _label_nodes(self, Z: Array, labels: Indices, n_anchors: int) -> Array:
        """Class probabilities of the graph's nodes, of which the first are the anchors."""
        anchors, others = Z[:n_anchors], Z[n_anchors:]
        metric = self._first_metric(Z, len(self.classes_))
        first = AnchorSpace.fit(anchors, metric, self.n_neighbors)
        W, spaces = anchor_graph(first, others), [first]
        F = self._spread(W, Z, labels)
        for _ in range(self.n_refinements):
            metric = refined(Z, F.argmax(axis=1), first.metric)
            learned = AnchorSpace.fit(anchors, metric, self.n_neighbors)
            F = self._spread(W + anchor_graph(learned, others), Z, labels)
            spaces = [first, learned]
        self._keep_anchors(spaces, F[:n_anchors])
        return F

    def _spread(self, W: Sparse, Z: Array, labels: Indices) -> Array:
        F = propagate(W, Z, labels)
        return balance(F, labels) if self.balance_classes else F
