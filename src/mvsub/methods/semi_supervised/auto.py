"""Our own recommended semi-supervised method. See docs/methods/auto_paired.md."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from mvsub.methods.auto_paired.base import AutoPaired
from mvsub.methods.auto_paired.graph import AnchorSpace, evenly_spread
from mvsub.methods.auto_paired.metrics import discriminant
from mvsub.methods.parameters import Count, CountOrZero, Seed, estimator
from mvsub.methods.semi_supervised.base import UNLABELLED, SemiSupervisedClassifier
from mvsub.methods.views import Views
from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.graphs import laplacian, nearest_neighbours, symmetrise
from mvsub.numerics.harmonic import harmonic

_LABELLED_ANCHORS_PER_CLASS = 20


def choose_anchors(Z: Array, labels: Indices, count: int) -> Indices:
    """`count` samples spread over the data, and some labelled ones so that no class goes without."""
    chosen = [evenly_spread(Z, count)]
    for label in range(labels.max() + 1):
        members = np.flatnonzero(labels == label)
        chosen.append(members[evenly_spread(Z[members], _LABELLED_ANCHORS_PER_CLASS)])
    return np.unique(np.concatenate(chosen))


def anchor_graph(space: AnchorSpace, Z: Array, anchors: Indices) -> Sparse:
    """The symmetric (n, n) graph in which every sample links to its nearest anchors."""
    others = np.setdiff1d(np.arange(len(Z)), anchors)
    blocks = [space.links(), space.links(Z[others])] if others.size else [space.links()]
    links = sparse.vstack(blocks, format="coo")
    ends = np.concatenate([anchors, others])[links.row], anchors[links.col]
    return symmetrise(sparse.csr_array((links.data, ends), shape=(len(Z), len(Z))))


def propagate(W: Sparse, Z: Array, labels: Indices) -> Array:
    """Harmonic class shares. A sample that no label reaches copies the nearest one in Z that is."""
    F = np.maximum(harmonic(laplacian(W), labels, labels.max() + 1), 0)
    reached = F.any(axis=1)
    if not reached.all():
        F[~reached] = F[reached][nearest_neighbours(Z[reached], 1, Z[~reached])[1][:, 0]]
    return F


def balance(F: Array, labels: Indices) -> Array:
    """Class mass normalisation: scale each class's unlabelled mass to its share of the labels."""
    free = labels == UNLABELLED
    if not free.any():
        return F
    balanced = F.copy()
    masses = F[free].sum(axis=0) + 1
    balanced[free] = normalize(F[free] * np.bincount(labels[~free]) / masses, norm="l1")
    return balanced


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
        n_classes = len(self.classes_)
        Z = self._embed(views, n_classes)
        anchors = choose_anchors(Z, labels, self.n_anchors)
        first = AnchorSpace.fit(Z[anchors], self._first_metric(Z, n_classes), self.n_neighbors)
        W, spaces = anchor_graph(first, Z, anchors), [first]
        F = self._spread(W, Z, labels)
        for _ in range(self.n_refinements):
            metric = discriminant(Z, F.argmax(axis=1))
            learned = AnchorSpace.fit(Z[anchors], metric, self.n_neighbors)
            F = self._spread(W + anchor_graph(learned, Z, anchors), Z, labels)
            spaces = [first, learned]
        self._keep_anchors(spaces, F[anchors])
        self.label_distributions_ = F
        return F

    def _spread(self, W: Sparse, Z: Array, labels: Indices) -> Array:
        F = propagate(W, Z, labels)
        return balance(F, labels) if self.balance_classes else F
