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
from mvsub.evaluation.problems import Answer, Problem, RecognitionProblem, Steps
from mvsub.evaluation.protocol import ADDED, Protocol, Trial
from mvsub.methods.memory import explaining_memory
from mvsub.numerics.arrays import Indices, Matrix, dense
from mvsub.records.record import ScoredStage, Sketch, Tuning
from mvsub.runner.limits import memory_watched
from mvsub.runner.sketches import Sketcher, summarise_data

_THUMBNAIL_SIZE = 200
# Each takes about 40 kB of the first repeat's record.
_MAX_SKETCHED_STAGES = 8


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
        steps = self._steps(config, method)
        problem, preprocess_seconds = self._prepare(config, steps)
        tuning = self._tune(config, method, problem)
        if tuning is not None:
            method.set_params(**tuning.chosen)
        with memory_watched() as memory, explaining_memory(method, _matrices(problem)):
            answer = problem.solve(method)
        trial = self.trial
        sketch = None if self.index else self._sketch(method, problem)
        return {
            "scores": trial.score(answer.predictions),
            "predictions": self._in_data_order(answer.predictions),
            "truth": self._in_data_order(trial.truth),
            "history": dict(getattr(method, "history_", {})),
            "stages": self._stages(answer, sketched=sketch is not None),
            "step_name": getattr(method, "step_name", "iteration"),
            "stop_reason": getattr(method, "stop_reason_", None),
            "missing_rates": trial.missing_rates,
            "corruption_rates": trial.corruption_rates,
            "realigned": steps.realign,
            "n_train": int(trial.draw.train.sum()),
            "n_test": int(trial.draw.test.sum()),
            "fit_seconds": answer.fit_seconds,
            "preprocess_seconds": preprocess_seconds,
            "peak_bytes": memory.peak_bytes,
            "tuning": tuning,
            "affinity": self._affinity(method),
            "assignments": self._assignments(answer.predictions),
            "data": summarise_data(self.protocol),
            "sketch": sketch,
        }

    def _steps(self, config: dict[str, Any], method: Any) -> Steps:
        names = self.protocol.data.view_names
        view = None if config["view"] is None else names.index(config["view"])
        is_told = self.trial.draw.aligned is not None
        realign = is_told and not getattr(method, "handles_unaligned", False)
        return Steps(build(config["preprocess"]), build(config["impute"]), view, realign)

    def _prepare(self, config: dict[str, Any], steps: Steps) -> tuple[Problem, float]:
        key = json.dumps([config["preprocess"], config["impute"], steps.view, steps.realign])
        if key not in self._prepared:
            start = time.perf_counter()
            problem = self.trial.problem.prepare(steps)
            self._prepared[key] = problem, time.perf_counter() - start
        return self._prepared[key]

    def _tune(self, config: dict[str, Any], method: Any, prepared: Problem) -> Tuning | None:
        search = build(config["tune"])
        if search is None:
            return None
        rng = self.protocol.stream(self.index, "tune")
        steps = self._steps(config, method)
        tuning: Tuning = search.search(method, self.trial.problem, steps, rng)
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

    def _stages(self, answer: Answer, sketched: bool) -> list[ScoredStage]:
        """Score what the method found on its way. The fit is over, so no score can steer it."""
        try:
            stages = list(answer.stages)
            embedded = [i for i, stage in enumerate(stages) if stage.embedding is not None]
            drawn = _evenly_spaced(embedded, _MAX_SKETCHED_STAGES) if sketched else []
            return [
                ScoredStage(
                    step=stage.step,
                    scores=self.trial.score(stage.labels),
                    points=self._sketcher.points(stage.embedding) if i in drawn else None,
                )
                for i, stage in enumerate(stages)
            ]
        except Exception as error:  # A user's attribute can hold anything, and the fit is done.
            warnings.warn(
                f"The stages cannot be scored ({error}). stages_ must be a list of mvsub.Stage.",
                stacklevel=1,
            )
            return []

    def _in_data_order(self, per_query: Indices) -> list[int]:
        return self.trial.in_data_order(_whole(per_query)).tolist()

    def _affinity(self, method: Any) -> list[list[float]] | None:
        if self.protocol.task != "clustering" or self.index or not hasattr(method, "affinity_"):
            return None
        groups = self.trial.truth if self.trial.draw.test.any() else method.labels_
        order = np.argsort(groups, kind="stable")
        return _thumbnail(method.affinity_, order[self.trial.samples[order] != ADDED])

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
        ids, found = self.protocol.data.ids, self._in_data_order(clusters)
        return {ids[sample]: found[sample] for sample in np.sort(self.trial.draw.order).tolist()}


def _matrices(problem: Problem) -> Any:
    return problem.X if isinstance(problem, RecognitionProblem) else problem.Xs


def _whole(labels: Any) -> Indices:
    """A user's method may name its clusters by text or by fractions."""
    if labels.dtype.kind in "biuf" and (labels % 1 == 0).all():
        return labels
    return np.unique(labels, return_inverse=True)[1]


def _evenly_spaced(items: list[int], most: int) -> list[int]:
    """At most so many of the items, the first and the last among them."""
    places = np.linspace(0, len(items) - 1, min(len(items), most))
    return [items[round(place)] for place in places]


def _thumbnail(affinity: Matrix, order: Indices) -> list[list[float]]:
    """Block means of a square matrix's rows and columns `order`."""
    n = len(order)
    blocks = np.arange(n) * min(n, _THUMBNAIL_SIZE) // n
    shape = blocks[-1] + 1, affinity.shape[0]
    mean = sparse.csr_array((1 / np.bincount(blocks)[blocks], (blocks, order)), shape=shape)
    return [[float(f"{value:.3g}") for value in row] for row in dense(mean @ affinity @ mean.T)]
