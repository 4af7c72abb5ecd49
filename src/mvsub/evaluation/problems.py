"""The three tasks, as a method meets them. A problem holds no test label."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

import numpy as np
from pydantic import Field
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import check_array, gen_batches

from mvsub.data.containers import UNLABELLED
from mvsub.evaluation.draw import Task
from mvsub.evaluation.pairing import likely_partners, paired_with
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix
from mvsub.numerics.iteration import Stage
from mvsub.numerics.scaling import unit_rows
from mvsub.views.kinds import is_mostly_zero, settle_kinds
from mvsub.views.views import ViewList, kinds_of

_QUERIES_AT_ONCE = 256


@dataclass(frozen=True)
class Steps:
    """What happens to the data before a method sees it.

    Attributes:
        preprocess: An unfitted transformer, or None.
        impute: An unfitted transformer that fills missing views, or None.
        view: The one view that a single-view method gets.
        realign: Whether rows that are not aligned are first paired again, for a method that
            cannot take them as they are.
    """

    preprocess: Any = None
    impute: Any = None
    view: int | None = None
    realign: bool = False


@dataclass(frozen=True)
class Answer:
    """What a method made of a problem.

    Attributes:
        predictions: One for each query.
        stages: What it had found on the way, with a label for each query. They are read only when
            they are iterated, so that a fit whose stages nobody scores does not pay for them.
    """

    predictions: Indices
    fit_seconds: float
    stages: Iterable[Stage] = ()


@dataclass(frozen=True)
class NearestNeighbours:
    """A vote among the `k` nearest training samples, which judges a recogniser's features.

    This is `classifier=knn`.

    Examples:
        >>> gallery, labels = np.array([[1.0, 0.0], [0.0, 1.0]]), np.array([0, 1])
        >>> NearestNeighbours()(gallery, labels, np.array([[0.2, 5.0]])).tolist()
        [1]
    """

    tasks: ClassVar[tuple[Task, ...]] = ("recognition",)

    k: Annotated[int, Field(ge=1)] = 1
    metric: Literal["cosine", "euclidean"] = "cosine"

    def __call__(self, gallery: Array, labels: Indices, queries: Array) -> Indices:
        """The class of each row of `queries` (m, d), from `gallery` (n, d) and `labels` (n,)."""
        if self.metric == "cosine":
            # The same ranking, by the much faster Euclidean search.
            gallery, queries = unit_rows(gallery), unit_rows(queries)
        if self.k == 1:
            return labels[_nearest(gallery, queries)]
        return KNeighborsClassifier(self.k, algorithm="brute").fit(gallery, labels).predict(queries)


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
        return Answer(predictions, seconds, self._stages(method, X, queries))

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

    def _stages(self, method: Any, X: Array, queries: Array) -> Iterator[Stage]:
        if not getattr(method, "keep_path", False):
            return
        path = zip(method.staged_transform(X), method.staged_transform(queries), strict=True)
        for step, (gallery, features) in enumerate(path):
            yield Stage(step, self.classifier(gallery, self.labels, features))


@dataclass(frozen=True)
class _PairedProblem:
    """Paired views, of whose rows those marked in `queries` need a prediction."""

    Xs: list[Matrix]
    present: Mask
    queries: Mask
    aligned: Mask | None = field(default=None, kw_only=True)

    def prepare(self, steps: Steps) -> Self:
        # A fill learns from pairs, so it gets the shared re-pairing even if the method does not.
        is_paired_again = self.aligned is not None and (steps.realign or steps.impute is not None)
        Xs, present = self.Xs, self.present
        if is_paired_again:
            Xs = _rearranged(Xs, present, self._likely_partners)
        if steps.preprocess is not None:
            Xs = _transformed(steps.preprocess, Xs, present)
        if steps.impute is not None:
            Xs, present = _transformed(steps.impute, Xs, present), np.ones_like(present)
        if is_paired_again and not steps.realign:
            Xs = _rearranged(Xs, present, self._likely_partners.argsort(axis=0))
        if steps.view is not None:
            Xs, present = _copies(Xs, [steps.view]), present[:, [steps.view]]
        aligned = None if steps.realign else self.aligned
        return replace(self, Xs=Xs, present=present, aligned=aligned)

    @cached_property
    def _likely_partners(self) -> Indices:
        """Found in the raw views, so that every method gets the same pairs."""
        assert self.aligned is not None
        kinds = settle_kinds(self.Xs, self.present, kinds_of(self.Xs))
        return likely_partners(self.Xs, kinds, self.present, self.aligned)

    def _fit(self, method: Any, *labels: Indices) -> float:
        # Copies, so that a careless method cannot spoil the input of the next one.
        keywords = {}
        if not self.present.all():
            keywords["present"] = self.present.copy()
        if self.aligned is not None:
            keywords["aligned"] = self.aligned.copy()
        return _timed_fit(method, _copies(self.Xs, range(len(self.Xs))), *labels, **keywords)

    def _stages(self, method: Any) -> Iterator[Stage]:
        for stage in getattr(method, "stages_", None) or ():
            yield replace(stage, labels=self._of_queries(stage.labels))

    def _of_queries(self, found: Any) -> Indices:
        found = np.asarray(found)
        if found.shape != self.queries.shape:
            raise ValueError(
                f"The method must give one label for each of the {len(self.queries)} samples, "
                f"but gave an array of shape {found.shape}."
            )
        return found[self.queries]


@dataclass(frozen=True)
class SemiSupervisedProblem(_PairedProblem):
    """Label the samples marked in `queries`, which are UNLABELLED in `labels`."""

    labels: Indices

    def solve(self, method: Any) -> Answer:
        seconds = self._fit(method, self.labels.copy())
        return Answer(self._of_queries(method.transduction_), seconds, self._stages(method))

    def hold_out(self, held: Mask) -> Self:
        """The smaller problem of labelling the labelled samples `held` from the others."""
        return replace(self, labels=np.where(held, UNLABELLED, self.labels), queries=held)


@dataclass(frozen=True)
class ClusteringProblem(_PairedProblem):
    """Cluster all samples."""

    def solve(self, method: Any) -> Answer:
        seconds = self._fit(method)
        return Answer(self._of_queries(method.labels_), seconds, self._stages(method))


Problem: TypeAlias = RecognitionProblem | SemiSupervisedProblem | ClusteringProblem


def _nearest(gallery: Array, queries: Array) -> Indices:
    """Each query's nearest row, at under half the cost of scikit-learn's search for any k."""
    gallery, queries = (check_array(A, dtype=np.float64) for A in (gallery, queries))
    halves = np.einsum("ij,ij->i", gallery, gallery) / 2
    batches = gen_batches(len(queries), _QUERIES_AT_ONCE)
    return np.concatenate([(queries[rows] @ gallery.T - halves).argmax(axis=1) for rows in batches])


def _rearranged(Xs: list[Matrix], present: Mask, partners: Indices) -> list[Matrix]:
    kinds = settle_kinds(Xs, present, kinds_of(Xs))
    return ViewList(paired_with(Xs, kinds, partners), kinds)


def _transformed(step: Any, Xs: list[Matrix], present: Mask) -> list[Matrix]:
    """If a user's step returns a plain list, the views that keep their zeros keep their kind."""
    before = kinds_of(Xs)
    result = step.fit_transform(Xs, present=present)
    if before is None or kinds_of(result) or len(result) != len(Xs):
        return result
    kinds = []
    for new, old, kind, rows in zip(result, Xs, before, present.T, strict=True):
        is_alike = new.shape == old.shape and is_mostly_zero(new, rows) == is_mostly_zero(old, rows)
        kinds.append(kind if is_alike else None)
    return ViewList(result, kinds)


def _copies(Xs: list[Matrix], chosen: Sequence[int]) -> list[Matrix]:
    kinds = kinds_of(Xs) or [None] * len(Xs)
    return ViewList((Xs[view].copy() for view in chosen), (kinds[view] for view in chosen))


def _timed_fit(method: Any, *args: Any, **kwargs: Any) -> float:
    start = time.perf_counter()
    method.fit(*args, **kwargs)
    return time.perf_counter() - start
