"""Repair of impulse noise, in features that are scaled to [0, 1].

A value is its prediction from the rest of its patch plus Laplace noise, or else, at a rate that
is estimated for each sample, a uniform draw. Expectation-maximisation moves each value towards its
prediction by the probability that it is such an impulse. Inside this module samples are columns,
so that a patch is a few contiguous rows.
"""

from dataclasses import dataclass

import numpy as np

from mvsub.methods.recognition.auto.patches import Patch, find_patches, ridge_gram
from mvsub.numerics.arrays import Array

_ROUNDS = 5
_RIDGE = 0.01
_FIRST_RATE = 0.1
_LEAST_SPREAD = 1e-3
# A sample is left alone unless this share of its values miss their prediction by this much.
_GROSS_SHARE, _GROSS_MISS = 0.002, 0.3
_SAMPLES = 1000
_BATCH = 256


@dataclass(frozen=True)
class Repair:
    """Per patch, the weights that predict each core feature from the rest of the context."""

    mean: Array
    patches: list[Patch]
    weights: list[Array]

    @classmethod
    def fit(cls, X: Array, rng: np.random.RandomState) -> "Repair":
        """Learn from shuffled rows that may be corrupted, then again from the repaired rows."""
        X = X[:_SAMPLES]
        first = cls._regress(X, find_patches(X, rng))
        if not first.acts_on(X):
            return first
        repaired = first.apply(X)
        return cls._regress(repaired, find_patches(repaired, rng))

    @classmethod
    def _regress(cls, X: Array, patches: list[Patch]) -> "Repair":
        mean = X.mean(axis=0)[:, None]
        centred = np.ascontiguousarray(X.T) - mean
        weights = []
        for patch in patches:
            precision = np.linalg.inv(ridge_gram(centred[patch.context], _RIDGE))[: len(patch.core)]
            weights.append(-precision / precision.diagonal()[:, None])
            np.fill_diagonal(weights[-1], 0)
        return cls(mean, patches, weights)

    def apply(self, X: Array) -> Array:
        """The rows of X, each repaired on its own."""
        repaired = X.copy()
        for start in range(0, len(X), _BATCH):
            observed = np.ascontiguousarray(X[start : start + _BATCH].T)
            predicted = self._predict(observed)
            gross = np.mean(np.abs(observed - predicted) > _GROSS_MISS, axis=0)
            if (noisy := np.flatnonzero(gross > _GROSS_SHARE)).size:
                columns = observed.take(noisy, axis=1), predicted.take(noisy, axis=1)
                repaired[start + noisy] = self._remove_impulses(*columns).T
        return repaired

    def acts_on(self, X: Array) -> bool:
        """Whether the repair changes the shuffled rows X by more than a trace."""
        return bool(np.abs(self.apply(X[:100]) - X[:100]).mean() > 1e-3)

    def _predict(self, values: Array) -> Array:
        centred, predicted = values - self.mean, np.empty_like(values)
        for patch, weights in zip(self.patches, self.weights, strict=True):
            predicted[patch.core] = weights @ centred[patch.context]
        return predicted + self.mean

    def _remove_impulses(self, observed: Array, predicted: Array) -> Array:
        trust = np.full_like(observed, 1 - _FIRST_RATE)
        for remaining in reversed(range(_ROUNDS)):
            residual = observed - predicted
            miss = np.abs(residual)
            trusted = trust.sum(axis=0) + 1e-3
            spread = np.einsum("ij,ij->j", trust, miss) / trusted + _LEAST_SPREAD
            rate = np.clip(1 - trusted / len(observed), 1e-4, 0.9)
            impulse_odds = np.exp(np.minimum(miss / spread, 50)) * (2 * spread * rate / (1 - rate))
            trust = 1 / (1 + impulse_odds)
            values = predicted + trust * residual
            if remaining:
                predicted = self._predict(values)
        return np.clip(values, 0, 1)
