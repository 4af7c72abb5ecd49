"""The three tasks, as a method meets them. A problem holds no test label."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np

from mvsub.data.containers import UNLABELLED
from mvsub.evaluation.classifier import NearestNeighbours
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix
from mvsub.views.kinds import is_mostly_zero
from mvsub.views.view_list import ViewList, kinds_of


@dataclass(frozen=True)
class Steps:
    """What happens to the data before a method sees it. The transformers are unfitted."""

    preprocess: Any = None
    impute: Any = None
    # The one view that a single-view method gets.
    view: int | None = None


@dataclass(frozen=True)
class Answer:
    """One prediction per query, and if the method kept its path, those of each iteration."""

    predictions: Indices
    fit_seconds: float
    stages: Iterable[Indices] = field(default=())


@dataclass(frozen=True)
class RecognitionProblem:
    """Learn from X, then label `queries`.

    The method learns from `taught_labels` and the classifier from `labels`. They differ only in
    the control with shuffled labels.
    """

    X: Array
    labels: Indices
    taught_labels: Indices
    views: Indices
    queries: Array
    classifier: NearestNeighbours

    def prepare(self, steps: Steps) -> Self:
        if steps.preprocess is None:
            return self
        X = steps.preprocess.fit_transform(self.X)
        return replace(self, X=X, queries=steps.preprocess.transform(self.queries))

    def solve(self, method: Any) -> Answer:
        X, queries = self.X.copy(), self.queries.copy()
        seconds = _timed_fit(method, X, self.taught_labels.copy(), views=self.views.copy())
        if method.has_own_classifier:
            return Answer(method.predict(queries), seconds)
        predictions = self.classifier(method.transform(X), self.labels, method.transform(queries))
        if not getattr(method, "keep_path", False):
            return Answer(predictions, seconds)
        path = zip(method.staged_transform(X), method.staged_transform(queries), strict=True)
        stages = (self.classifier(gallery, self.labels, features) for gallery, features in path)
        return Answer(predictions, seconds, stages)

    def hold_out(self, held: Mask) -> Self:
        """The smaller problem of labelling the training samples `held` from the others."""
        return replace(
            self,
            X=self.X[~held],
            labels=self.labels[~held],
            taught_labels=self.taught_labels[~held],
            views=self.views[~held],
            queries=self.X[held],
        )


@dataclass(frozen=True)
class _PairedProblem:
    Xs: list[Matrix]
    present: Mask
    queries: Mask

    def prepare(self, steps: Steps) -> Self:
        Xs, present = self.Xs, self.present
        if steps.preprocess is not None:
            Xs = _transformed(steps.preprocess, Xs, present)
        if steps.impute is not None:
            Xs, present = _transformed(steps.impute, Xs, present), np.ones_like(present)
        if steps.view is not None:
            Xs, present = _copies(Xs, [steps.view]), present[:, [steps.view]]
        return replace(self, Xs=Xs, present=present)

    def _fit(self, method: Any, *labels: Indices) -> float:
        gaps = {} if self.present.all() else {"present": self.present.copy()}
        # Copies, so that a careless method cannot spoil the input of the next one.
        return _timed_fit(method, _copies(self.Xs, range(len(self.Xs))), *labels, **gaps)

    def _answer(self, found: Any, seconds: float) -> Answer:
        found = np.asarray(found)
        if found.shape != self.queries.shape:
            raise ValueError(
                f"The method must give one label for each of the {len(self.queries)} samples, "
                f"but gave an array of shape {found.shape}."
            )
        return Answer(found[self.queries], seconds)


@dataclass(frozen=True)
class SemiSupervisedProblem(_PairedProblem):
    """Label the samples marked in `queries`, which are UNLABELLED in `labels`."""

    labels: Indices

    def solve(self, method: Any) -> Answer:
        seconds = self._fit(method, self.labels.copy())
        return self._answer(method.transduction_, seconds)

    def hold_out(self, held: Mask) -> Self:
        """The smaller problem of labelling the labelled samples `held` from the others."""
        return replace(self, labels=np.where(held, UNLABELLED, self.labels), queries=held)


@dataclass(frozen=True)
class ClusteringProblem(_PairedProblem):
    """Cluster all samples."""

    def solve(self, method: Any) -> Answer:
        seconds = self._fit(method)
        return self._answer(method.labels_, seconds)


Problem: TypeAlias = RecognitionProblem | SemiSupervisedProblem | ClusteringProblem


def _transformed(step: Any, Xs: list[Matrix], present: Mask) -> list[Matrix]:
    """If a user's step returns a plain list, the views that keep their zeros keep their kind."""
    before = kinds_of(Xs)
    result = step.fit_transform(Xs, present=present)
    if before is None or kinds_of(result) or len(result) != len(Xs):
        return result
    kinds = [
        kind
        if new.shape == old.shape and is_mostly_zero(new, rows) == is_mostly_zero(old, rows)
        else None
        for new, old, kind, rows in zip(result, Xs, before, present.T, strict=True)
    ]
    return ViewList(result, kinds)


def _copies(Xs: list[Matrix], chosen: Sequence[int]) -> list[Matrix]:
    kinds = kinds_of(Xs) or [None] * len(Xs)
    return ViewList((Xs[view].copy() for view in chosen), (kinds[view] for view in chosen))


def _timed_fit(method: Any, *args: Any, **kwargs: Any) -> float:
    start = time.perf_counter()
    method.fit(*args, **kwargs)
    return time.perf_counter() - start
