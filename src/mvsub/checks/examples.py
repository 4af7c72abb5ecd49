"""Small seeded problems to try a method on."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.preprocessing import normalize

from mvsub.data.containers import UNLABELLED
from mvsub.evaluation.classifier import NearestNeighbours
from mvsub.evaluation.scores import classification_scores, clustering_scores
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense

N_SAMPLES, N_CLASSES, WIDTHS = 72, 3, (20, 12, 8)
_LABELLED_SHARE = 1 / 6
# Plain methods get about two samples in three right, so that a change shows in their labels.
_NOISE = 3.0


@dataclass(frozen=True)
class Example:
    """Samples of one task, and how to give them to a method.

    Attributes:
        views: For recognition, a single matrix, with each sample's view in `poses`.
        shown: Whose labels the method gets. A recogniser is fitted on these samples alone.
    """

    task: str
    views: list[Matrix]
    truth: Indices
    shown: Mask
    poses: Indices
    present: Mask | None = None

    @classmethod
    def draw(cls, method: Any, seed: int = 0) -> Self:
        """Three overlapping classes, shuffled. Paired views hold no negative value."""
        rng = np.random.default_rng(seed)
        truth, rank = np.divmod(rng.permutation(N_SAMPLES), N_SAMPLES // N_CLASSES)
        poses, per_class = rank % 2, N_SAMPLES // N_CLASSES
        views: list[Matrix] = [
            rng.normal(size=(N_CLASSES, d))[truth] + _NOISE * rng.normal(size=(N_SAMPLES, d))
            for d in WIDTHS
        ]
        if method.task == "recognition":
            X = normalize(views[0] + rng.normal(size=(2, WIDTHS[0]))[poses])
            return cls(method.task, [X], truth, rank < per_class / 2, poses)
        views = [X - X.min() for X in (views[:1] if method.single_view else views)]
        share = _LABELLED_SHARE if method.task == "semi_supervised" else 0
        return cls(method.task, views, truth, rank < share * per_class, poses)

    def sorted_by_class(self) -> Self:
        order = np.argsort(self.truth, kind="stable")
        arrays = {name: getattr(self, name)[order] for name in ("truth", "shown", "poses")}
        return replace(self, views=[X[order] for X in self.views], **arrays)

    def arguments(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Fresh copies of what the runner would pass to `fit`."""
        if self.task == "recognition":
            X, y, poses = (each[self.shown] for each in (self.views[0], self.truth, self.poses))
            return (X, y), {"views": poses}
        labels = [np.where(self.shown, self.truth, UNLABELLED)] * (self.task != "clustering")
        gaps = {} if self.present is None else {"present": self.present.copy()}
        return ([X.copy() for X in self.views], *labels), gaps

    def fit(self, method: Any) -> Any:
        positional, named = self.arguments()
        method.fit(*positional, **named)
        return method

    def new_samples(self, rows: slice = slice(None)) -> Any:
        """What `predict` takes: samples whose labels the method has not seen."""
        views = [X[~self.shown][rows] for X in self.views]
        return views[0] if self.task == "recognition" else views

    def labels(self, fitted: Any) -> Indices:
        """The method's labels for the samples that are not shown, as the runner reads them."""
        if self.task != "recognition":
            found = fitted.labels_ if self.task == "clustering" else fitted.transduction_
            return np.asarray(found)[~self.shown]
        if fitted.has_own_classifier:
            return fitted.predict(self.new_samples())
        gallery, queries = map(fitted.transform, (self.views[0][self.shown], self.new_samples()))
        return NearestNeighbours()(gallery, self.truth[self.shown], queries)

    def accuracy(self, fitted: Any) -> float:
        scores = clustering_scores if self.task == "clustering" else classification_scores
        return scores(self.truth[~self.shown], self.labels(fitted))["accuracy"]

    def results(self, fitted: Any) -> dict[str, Array]:
        """The labels, and whatever finer numbers the method shows."""
        found: dict[str, Any] = {"labels": self.labels(fitted)}
        for name in ("label_scores_", "affinity_", "embedding_"):
            if hasattr(value := getattr(fitted, name, None), "shape"):
                found[name] = dense(value) if hasattr(value, "toarray") else np.asarray(value)
        if self.task == "recognition":
            name = "predict_proba" if fitted.has_own_classifier else "transform"
            if hasattr(fitted, name):
                found[name] = getattr(fitted, name)(self.new_samples())
        return found
