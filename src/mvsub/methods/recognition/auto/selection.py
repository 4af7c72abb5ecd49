"""Cross-validation of `AutoRecognizer`'s few alternatives, on shuffled training samples."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from mvsub.methods.recognition.auto.gallery import rank_within
from mvsub.methods.recognition.auto.vote import Metric, Scatter, ballots_of, vote
from mvsub.numerics.arrays import Array, Indices, Mask, one_hot

_TEMPERATURES = np.geomspace(0.2, 4e-4, 8)
_FOLDS = 5
_ENOUGH_HELD_OUT = 600
# What an alternative must gain on the default, both in Brier score and in standard errors.
_LEAST_GAIN, _LEAST_ERRORS = 0.005, 1.5


@dataclass(frozen=True)
class Choice:
    """An index into the candidate features, the metric's settings, and the vote's temperature."""

    features: int
    shrinkage: float
    rest: float
    temperature: float


def choose(candidates: list[Array], labels: Indices, metrics: list[tuple[float, float]]) -> Choice:
    """The first candidate with the first (shrinkage, rest), unless another pair is clearly better.

    Held-out samples come from the training views, so a small gain on them says little about the
    views and cells that training lacks.
    """
    folds = _folds(labels)
    if not folds:
        return Choice(0, *metrics[0], temperature=0.03)
    scores = np.concatenate([_brier_scores(candidates, labels, held, metrics) for held in folds], 2)
    # Without errors the coldest vote always wins, so take the warmest that is about as good.
    totals = scores.sum(axis=2)
    warmest = np.argmax(totals <= totals.min(axis=1, keepdims=True) + 0.5, axis=1)
    scores = scores[np.arange(len(scores)), warmest]
    gains = scores[0] - scores
    needed = np.maximum(_LEAST_ERRORS * gains.std(axis=1) / np.sqrt(gains.shape[1]), _LEAST_GAIN)
    best = int(np.argmax(np.where(gains.mean(axis=1) > needed, gains.mean(axis=1), 0)))
    features, metric = divmod(best, len(metrics))
    return Choice(features, *metrics[metric], float(_TEMPERATURES[warmest[best]]))


def _folds(labels: Indices) -> list[Mask]:
    """Stratified folds, only as many as are needed. A class's only sample is never held out."""
    fold = (rank_within(labels) + labels) % _FOLDS
    fold[np.bincount(labels)[labels] == 1] = -1
    count = -(-_ENOUGH_HELD_OUT * _FOLDS // len(labels))
    return [fold == index for index in np.unique(fold[fold >= 0])[:count]]


def _brier_scores(
    candidates: list[Array], labels: Indices, held: Mask, metrics: list[tuple[float, float]]
) -> Array:
    """Squared errors of the probabilities, by (candidate, metric), temperature and sample."""
    classes, labels = np.unique(labels, return_inverse=True)
    truth = one_hot(labels[held], len(classes))
    ballots = ballots_of(labels[~held], np.ones(np.count_nonzero(~held)), len(classes))
    scatters = [Scatter.of(Z[~held], labels[~held]) for Z in candidates]
    scores = []
    for (Z, scatter), settings in product(zip(candidates, scatters, strict=True), metrics):
        points = Metric.of(scatter, *settings).apply(Z)
        distances = 1 - points[~held] @ points[held].T
        errors = (vote(distances, ballots, temperature) - truth for temperature in _TEMPERATURES)
        scores.append([np.square(error).sum(axis=1) for error in errors])
    return np.array(scores)
