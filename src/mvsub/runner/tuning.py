"""Choosing a method's parameters inside a repeat. It sees a problem, which has no test labels."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from sklearn.base import clone
from sklearn.metrics import silhouette_score
from sklearn.model_selection import ParameterGrid

from mvsub.data.containers import UNLABELLED
from mvsub.evaluation.draw import ProtocolError
from mvsub.evaluation.problems import (
    ClusteringProblem,
    Problem,
    RecognitionProblem,
    SemiSupervisedProblem,
    Steps,
)
from mvsub.methods.preprocessing import ViewScaler
from mvsub.numerics.arrays import Indices, Mask
from mvsub.records.record import Candidate, Tuning

_SILHOUETTE_SAMPLES = 2000

Criterion = Callable[[Any], float]


@dataclass(frozen=True)
class GridSearch:
    """Tries every point of `grid` and keeps the best, or the first among equals.

    It chooses inside each repeat, without test labels. This is the option `tune=grid`.

    Args:
        grid: The values to try for each parameter; if empty, the grid of the method's YAML file.
        folds: Into how many parts the labelled samples are split for validation.
        oracle: Also score each point on the test set afterwards, for the report alone.

    Examples:
        >>> import mvsub, tempfile
        >>> keys = {"tune": GridSearch({"damping": [0.1, 1.0]}), "hydra/launcher": "basic"}
        >>> with tempfile.TemporaryDirectory() as out:
        ...     results = mvsub.run("digit_poses", "whitened_knn", keys, repeats=1, output_dir=out)
        >>> [candidate.params for candidate in results.records[0].tuning.candidates]
        [{'damping': 0.1}, {'damping': 1.0}]
    """

    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = field(default_factory=dict)
    folds: Annotated[int, Field(ge=2)] = 3
    oracle: bool = False

    def search(
        self, method: Any, problem: Problem, steps: Steps, rng: np.random.Generator
    ) -> Tuning:
        start = time.perf_counter()
        if isinstance(problem, ClusteringProblem):
            name, criterion = "silhouette", _silhouette(problem, steps, rng)
        else:
            name, criterion = "validation accuracy", self._validation(problem, steps, rng)
        candidates, errors = [], []
        for params in ParameterGrid(self.grid):
            try:
                value = criterion(clone(method).set_params(**params))
            except (ValueError, ArithmeticError) as error:
                value = None
                errors.append(error)
            candidates.append(Candidate(params=params, criterion=value))
        if len(errors) == len(candidates):
            raise errors[0]
        best = max(candidates, key=lambda it: -np.inf if it.criterion is None else it.criterion)
        seconds = time.perf_counter() - start
        return Tuning(criterion=name, chosen=best.params, candidates=candidates, seconds=seconds)

    def _validation(
        self,
        problem: RecognitionProblem | SemiSupervisedProblem,
        steps: Steps,
        rng: np.random.Generator,
    ) -> Criterion:
        folds = validation_folds(problem.labels, self.folds, rng)
        inner = [problem.hold_out(held).prepare(steps) for held in folds]
        truth = np.concatenate([problem.labels[held] for held in folds])

        def accuracy(method: Any) -> float:
            answers = [fold.solve(clone(method)).predictions for fold in inner]
            return float(np.mean(np.concatenate(answers) == truth))

        return accuracy


def validation_folds(labels: Indices, n_folds: int, rng: np.random.Generator) -> list[Mask]:
    """Disjoint sets of labelled samples to hold out, none of which takes a whole class."""
    sizes = np.bincount(labels[labels != UNLABELLED])
    if sizes.max() < 2:
        raise ProtocolError(
            "Tuning cannot validate with one label per class: holding it out leaves the class "
            "without any. Label more samples (split.label_ratio), or use tune=none."
        )
    classes = np.flatnonzero(sizes > 1)
    dealt = np.concatenate([rng.permutation(np.flatnonzero(labels == label)) for label in classes])
    samples = np.arange(len(labels))
    return [np.isin(samples, dealt[fold::n_folds]) for fold in range(min(n_folds, len(dealt)))]


def _silhouette(problem: ClusteringProblem, steps: Steps, rng: np.random.Generator) -> Criterion:
    """The mean cosine silhouette over the z-scored input views, which no candidate can change."""
    prepared = problem.prepare(steps)
    scaled = ViewScaler().fit_transform(problem.Xs, present=problem.present)
    order = rng.permutation(len(problem.present))
    views = range(len(scaled)) if steps.view is None else [steps.view]
    usable = problem.present.copy()
    if problem.aligned is not None and problem.aligned.any():
        usable[~problem.aligned, 1:] = False  # These rows may be of other samples.
    rows = {view: order[usable[order, view]][:_SILHOUETTE_SAMPLES] for view in views}

    def silhouette(method: Any) -> float:
        clusters = prepared.solve(method).predictions
        scores = [
            silhouette_score(scaled[view][kept], clusters[kept], metric="cosine")
            for view, kept in rows.items()
        ]
        return float(np.mean(scores))

    return silhouette
