"""Small summaries of the data and of what a method learned, so that reports need neither.

A sketch holds the leading principal components of a few hundred samples, which is what t-SNE
starts from. The slow part, t-SNE itself, is left to the report that asks for it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from mvsub.data.containers import UNLABELLED, PairedData
from mvsub.evaluation.problems import Problem, RecognitionProblem
from mvsub.evaluation.protocol import ADDED, Protocol, Trial
from mvsub.numerics.arrays import Array, Indices, Matrix, dense
from mvsub.numerics.graphs import normalise_by_degree
from mvsub.numerics.spectral import leading_graph_eigenpairs
from mvsub.numerics.subspaces import leading_eigenpairs
from mvsub.records.record import DataSummary, Points, Sketch

MAX_SAMPLES = 500
MAX_AXES = 30
# Above this size, solving an affinity's eigenproblem a second time would be felt.
MAX_SPECTRAL_SAMPLES = 5000


def summarise_data(protocol: Protocol) -> DataSummary:
    data = protocol.data
    matrices = data.views if isinstance(data, PairedData) else [data.X]
    return DataSummary(
        n_samples=protocol.n_samples,
        n_classes=0 if data.labels is None else len(np.setdiff1d(data.labels, [UNLABELLED])),
        n_views=len(data.view_names),
        widths=[X.shape[1] for X in matrices],
        paired=isinstance(data, PairedData),
    )


@dataclass
class Sketcher:
    """Sketches the first repeat of a protocol, on the same samples for every method."""

    protocol: Protocol
    trial: Trial

    def sketch(self, method: Any, prepared: Problem) -> Sketch | None:
        """None for a method that exposes nothing to draw."""
        if isinstance(prepared, RecognitionProblem):
            try:
                features = method.transform(prepared.queries[self.rows])
            except AttributeError:  # One with a classifier of its own need not have any.
                return None
            return self.around(features, "features")
        n = len(self._met)
        if _shape(method, "embedding_")[:1] == (n,):
            return self.around(_rows(method.embedding_, self.rows), "embedding")
        if _shape(method, "label_scores_")[:1] == (n,):
            return self.around(_rows(method.label_scores_, self.rows), "label scores")
        if _shape(method, "affinity_") == (n, n) and n <= MAX_SPECTRAL_SAMPLES:
            count = getattr(method, "n_clusters_", None) or method.n_clusters
            embedding = _spectral_embedding(method.affinity_, count)
            return self.around(embedding[self.rows], "spectral embedding")
        return None

    def around(self, learned: Matrix, source: str) -> Sketch:
        """The sketch with these rows, one for each of `samples`, as what the method learned."""
        data = self.protocol.data
        classes = [] if data.labels is None else data.labels[self.samples].tolist()
        return Sketch(
            samples=self.samples.tolist(),
            classes=classes,
            class_names=list(data.class_names),
            views=self._raw_views,
            learned=principal_points(learned),
            source=source,
        )

    def points(self, embedding: Any) -> Points:
        """The chosen samples of an embedding that has a row for each that a method met."""
        if np.shape(embedding)[:-1] != self._met.shape:
            raise ValueError(
                f"an embedding needs {len(self._met)} rows, but has the shape {np.shape(embedding)}"
            )
        return principal_points(_rows(embedding, self.rows))

    @cached_property
    def rows(self) -> Indices:
        """Where the chosen samples stand among those that a method meets."""
        by_sample = np.argsort(self._met)
        by_sample = by_sample[self._met[by_sample] != ADDED]
        chosen = self.protocol.stream(0, "sketch").permutation(len(by_sample))[:MAX_SAMPLES]
        return by_sample[chosen]

    @property
    def samples(self) -> Indices:
        """The chosen samples, in the data's own numbering."""
        return self._met[self.rows]

    @property
    def _met(self) -> Indices:
        is_recognition = isinstance(self.trial.problem, RecognitionProblem)
        return self.trial.queried if is_recognition else self.trial.samples

    @cached_property
    def _raw_views(self) -> dict[str, Points]:
        problem = self.trial.problem
        if isinstance(problem, RecognitionProblem):
            return {"": principal_points(problem.queries[self.rows])}
        views = zip(self.protocol.data.view_names, problem.Xs, problem.present.T, strict=True)
        return {name: principal_points(X[self.rows], has[self.rows]) for name, X, has in views}


def principal_points(X: Matrix, present: Any = True) -> Points:
    """X on its leading principal axes, up to a scale. A row that is absent or not finite is NaN."""
    kept = np.flatnonzero(present & np.isfinite(np.asarray(X.sum(axis=1)).ravel()))
    points = np.full((X.shape[0], min(MAX_AXES, X.shape[1], max(len(kept), 1))), np.nan)
    if len(kept):
        points[kept] = _principal_components(X[kept].astype(np.float64), points.shape[1])
    return Points.of(points)


def _principal_components(X: Matrix, count: int) -> Array:
    X = X / (abs(X).max() or 1)
    if isinstance(X, np.ndarray):
        X = X - X.mean(axis=0)
        if X.shape[1] <= len(X):
            return X @ leading_eigenpairs(X.T @ X, count)[1]
    gram = dense(X @ X.T)
    gram += gram.mean() - gram.mean(axis=0) - gram.mean(axis=1, keepdims=True)
    values, vectors = leading_eigenpairs(gram, count)
    return vectors * np.sqrt(values.clip(min=0))


def _spectral_embedding(affinity: Matrix, n_clusters: int) -> Array:
    """What spectral clustering gives to k-means."""
    W = abs(affinity).astype(np.float64)
    return normalize(leading_graph_eigenpairs(normalise_by_degree(W + W.T), n_clusters)[1])


def _shape(method: Any, attribute: str) -> tuple[int, ...]:
    """The shape of a fitted matrix; empty if the attribute is absent, or is no matrix."""
    shape = getattr(getattr(method, attribute, None), "shape", ())
    return shape if len(shape) == 2 else ()


def _rows(matrix: Any, rows: Indices) -> Array:
    return np.asarray(dense(matrix), dtype=np.float64)[rows]
