"""Our recommended method for recognition across views."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_random_state

from mvsub.methods.parameters import Fraction, Seed, estimator
from mvsub.methods.recognition.auto.features import (
    Features,
    Reading,
    in_batches,
    looks_like_images,
    patches_of,
)
from mvsub.methods.recognition.auto.gallery import Gallery
from mvsub.methods.recognition.auto.repair import Repair
from mvsub.methods.recognition.auto.selection import choose
from mvsub.methods.recognition.auto.synthesis import transfers
from mvsub.methods.recognition.auto.vote import Metric, Scatter, ViewGuess, vote
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices

_PILOT_SIZE = 2000
# (shrinkage, rest) for `Metric`. The first is the default, and the last is all but Euclidean.
_METRICS = [(0.1, 0.0), (0.003, 0.0), (3.0, 0.0), (1.0, 0.5), (1e3, 1.0)]


@estimator
class AutoRecognizer(Recognizer):
    """Recognition across incomplete views, with no tuning. This is our own method.

    It repairs impulse noise, learns a discriminant metric, synthesises each class that a view
    lacks, and lets the nearest samples vote. Give it raw features, such as pixels. It needs neither
    an image's shape nor a new sample's view. Time and memory are linear in the number of samples.

    Args:
        repair: Replace pixels that their neighbours contradict.
        intensities: Consider reading non-negative features as unit-length square roots.
        profile: Add quantiles of an image's values and contrasts.
        discriminant: Learn the metric from the labels.
        synthesis: Add virtual samples for the classes that a view lacks.
        discount: The share by which distances to virtual samples are cut.
        adapt: Let cross-validation overrule the default reading and metric.
        random_state: Seeds the subsamples, folds, patches and principal axes.

    The switches exist for ablations; leave them on.

    Attributes:
        features_: How samples are read, repaired and reduced.
        choice_: The metric's settings and the vote's temperature.
        voters_: The real and virtual samples that vote.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import AutoRecognizer
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = AutoRecognizer(random_state=0).fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 3), (20,))
    """

    repair: bool = True
    intensities: bool = True
    profile: bool = True
    discriminant: bool = True
    synthesis: bool = True
    discount: Fraction = 0.25
    adapt: bool = True
    random_state: Seed = None

    has_own_classifier: ClassVar[bool] = True

    def predict(self, X: Any) -> Any:
        """The most probable class of each row of X."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class in `classes_`, for each row of X."""
        return in_batches(self._probabilities, self._new_samples(X))

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        rng = check_random_state(self.random_state)
        # Sorting first makes the shuffle, and so every subsample, ignore the input's order.
        order = np.lexsort((views, labels, np.einsum("ij,j->i", X, rng.normal(size=X.shape[1]))))
        order = rng.permutation(order)
        X, labels, views = X[order], labels[order], views[order]

        candidates, pilots = self._candidates(X, rng)
        metrics = _METRICS if self.discriminant else _METRICS[-1:]
        self.choice_ = choose(pilots, labels[:_PILOT_SIZE], metrics if self.adapt else metrics[:1])
        self.features_ = candidates[self.choice_.features]

        values = self.features_.reading.apply(X)
        Z = self.features_.apply(values)
        self.metric_ = Metric.of(Scatter.of(Z, labels), self.choice_.shrinkage, self.choice_.rest)
        self.view_guess_ = ViewGuess.fit(Z, views)
        samples = [(Z, labels, views), *self._virtual_samples(values, Z, labels, views, rng)]
        Z, labels, views = map(np.concatenate, zip(*samples, strict=True))
        self.voters_ = Gallery.of(in_batches(self.metric_.apply, Z), labels, views, n_real=len(X))

    def _candidates(
        self, X: Array, rng: np.random.RandomState
    ) -> tuple[list[Features], list[Array]]:
        """The ways to describe X, the default first, and the pilot samples in each."""
        pilot, images = X[:_PILOT_SIZE], looks_like_images(X)
        readings = [Reading.as_z_scores(X)]
        if self.intensities and X.min() >= 0:
            readings.insert(0 if images else 1, Reading.as_intensities(X))
        if self.repair and readings[0].intensities:
            plain = readings[0]
            values = plain.apply(pilot)
            repair = Repair.fit(values, rng)
            readings[0] = replace(plain, repair=repair)
            # Sparse features look like impulses too, so a repair that acts must prove itself.
            if repair.acts_on(values):
                readings.append(plain)
        candidates, pilots = [], []
        for reading in readings if self.adapt else readings[:1]:
            values = reading.apply(pilot)
            profile = self.profile and images and reading.intensities
            candidates.append(Features.fit(reading, values, profile, rng))
            pilots.append(candidates[-1].apply(values))
        return candidates, pilots

    def _virtual_samples(
        self, values: Array, Z: Array, labels: Indices, views: Indices, rng: np.random.RandomState
    ) -> list[tuple[Array, Indices, Indices]]:
        """Batches of features, labels and views for the class × view cells that are empty."""
        n_classes = len(self.classes_)
        complete = len(np.unique(views * n_classes + labels)) == (views.max() + 1) * n_classes
        if complete or not self.synthesis:
            return []
        reading = self.features_.reading
        patches = patches_of(reading, values, rng)
        return [
            (
                Z[t.rows] + self.features_.change(t.shift),
                labels[t.rows],
                np.full_like(t.rows, t.view),
            )
            for t in transfers(reading.levels(values), labels, views, patches)
        ]

    def _describe(self, X: Array) -> Array:
        return self.features_.apply(self.features_.reading.apply(X))

    def _project(self, X: Array) -> Array:
        return in_batches(lambda rows: self.metric_.apply(self._describe(rows)), X).astype(float)

    def _probabilities(self, X: Array) -> Array:
        Z = self._describe(X)
        points, view_shares = self.metric_.apply(Z), self.view_guess_.apply(Z)
        distances = self.voters_.distances(points, view_shares, self.discount)
        return vote(distances, self.voters_.ballots, self.choice_.temperature)
