"""Computing one repeat of one experiment."""

import json
import time
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from mvsub.config.components import build, build_method
from mvsub.data.containers import UNLABELLED
from mvsub.evaluation.masks import missing_rates
from mvsub.evaluation.problems import Problem, Steps
from mvsub.evaluation.protocol import Protocol, Trial
from mvsub.numerics.arrays import Indices, Matrix, dense
from mvsub.records.record import Sketch, Tuning
from mvsub.runner.limits import memory_watched
from mvsub.runner.sketches import Sketcher, summarise_data

_THUMBNAIL_SIZE = 200


@dataclass
class Repeat:
    """One repeat of a protocol. Its methods share the trial and each preprocessing of it."""

    protocol: Protocol
    index: int
    trial: Trial = field(init=False)
    _prepared: dict[str, tuple[Problem, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.trial = self.protocol.trial(self.index)

    def measure(self, config: dict[str, Any]) -> dict[str, Any]:
        """Tune, fit and score the config's method. Returns the measured fields of its record."""
        seed = int(self.protocol.stream(self.index, "method").integers(2**32))
        method = build_method(config["method"], seed)
        problem, preprocess_seconds = self._prepare(config)
        tuning = self._tune(config, method, problem)
        if tuning is not None:
            method.set_params(**tuning.chosen)
        with memory_watched() as memory:
            answer = problem.solve(method)
        history = dict(getattr(method, "history_", {}))
        if accuracies := [self.trial.score(stage)["accuracy"] for stage in answer.stages]:
            history["accuracy"] = accuracies
        draw = self.trial.draw
        return {
            "scores": self.trial.score(answer.predictions),
            "predictions": self._in_data_order(answer.predictions),
            "truth": self._in_data_order(self.trial.truth),
            "history": history,
            "stop_reason": getattr(method, "stop_reason_", None),
            "missing_rates": missing_rates(self.protocol.data, draw),
            "n_train": int(draw.train.sum()),
            "n_test": int(draw.test.sum()),
            "fit_seconds": answer.fit_seconds,
            "preprocess_seconds": preprocess_seconds,
            "peak_bytes": memory.peak_bytes,
            "tuning": tuning,
            "affinity": self._affinity(method),
            "assignments": self._assignments(answer.predictions),
            "data": summarise_data(self.protocol.data),
            "sketch": None if self.index else self._sketch(method, problem),
        }

    def _steps(self, config: dict[str, Any]) -> Steps:
        names = self.protocol.data.view_names
        view = None if config["view"] is None else names.index(config["view"])
        return Steps(build(config["preprocess"]), build(config["impute"]), view)

    def _prepare(self, config: dict[str, Any]) -> tuple[Problem, float]:
        key = json.dumps([config["preprocess"], config["impute"], config["view"]])
        if key not in self._prepared:
            start = time.perf_counter()
            problem = self.trial.problem.prepare(self._steps(config))
            self._prepared[key] = problem, time.perf_counter() - start
        return self._prepared[key]

    def _tune(self, config: dict[str, Any], method: Any, prepared: Problem) -> Tuning | None:
        search = build(config["tune"])
        if search is None:
            return None
        rng = self.protocol.stream(self.index, "tune")
        tuning: Tuning = search.search(method, self.trial.problem, self._steps(config), rng)
        if not getattr(search, "oracle", False):
            return tuning
        scored = []
        for candidate in tuning.candidates:
            if candidate.criterion is not None:
                answer = prepared.solve(clone(method).set_params(**candidate.params))
                scores = self.trial.score(answer.predictions)
                candidate = candidate.model_copy(update={"test_scores": scores})
            scored.append(candidate)
        return tuning.model_copy(update={"candidates": scored})

    def _in_data_order(self, per_query: Indices) -> list[int]:
        draw = self.trial.draw
        everyone = self.protocol.task == "clustering"
        values = np.full(len(draw.order), UNLABELLED)
        values[draw.order if everyone else draw.order[draw.test[draw.order]]] = _whole(per_query)
        return values.tolist()

    def _affinity(self, method: Any) -> list[list[float]] | None:
        if self.protocol.task != "clustering" or self.index or not hasattr(method, "affinity_"):
            return None
        groups = self.trial.truth if self.trial.draw.test.any() else method.labels_
        return _thumbnail(method.affinity_, np.argsort(groups, kind="stable"))

    @cached_property
    def _sketcher(self) -> Sketcher:
        return Sketcher(self.protocol, self.trial)

    def _sketch(self, method: Any, prepared: Problem) -> Sketch | None:
        try:
            return self._sketcher.sketch(method, prepared)
        except Exception as error:  # A user's attribute can hold anything, and the fit is done.
            warnings.warn(f"The embedding cannot be kept for t-SNE: {error}", stacklevel=1)
            return None

    def _assignments(self, clusters: Indices) -> dict[str, int] | None:
        """Without labels there are no scores, so the clusters themselves are the result."""
        if self.trial.draw.test.any():
            return None
        return dict(zip(self.protocol.data.ids, self._in_data_order(clusters), strict=True))


def _whole(labels: Any) -> Indices:
    """A user's method may name its clusters by text or by fractions."""
    if labels.dtype.kind in "biuf" and (labels % 1 == 0).all():
        return labels
    return np.unique(labels, return_inverse=True)[1]


def _thumbnail(affinity: Matrix, order: Indices) -> list[list[float]]:
    """Block means of an n×n matrix with its rows and columns in `order`."""
    n = len(order)
    blocks = np.arange(n) * min(n, _THUMBNAIL_SIZE) // n
    mean = sparse.csr_array((1 / np.bincount(blocks)[blocks], (blocks, order)))
    return [[float(f"{value:.3g}") for value in row] for row in dense(mean @ affinity @ mean.T)]
