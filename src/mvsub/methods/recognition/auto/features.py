"""The two ways in which `AutoRecognizer` reads a sample: as intensities, or as z-scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from mvsub.methods.recognition.auto.patches import Patch, closest_features, find_patches
from mvsub.methods.recognition.auto.repair import Repair
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.scaling import feature_scaling

_N_AXES = 400
_WIDEST_UNREDUCED = 512
_N_QUANTILES = 32
_PROFILE_WEIGHT = 0.5
_BATCH = 1024
_FEWEST_PIXELS = 64


@dataclass(frozen=True)
class Reading:
    """Brings raw features to a common scale, in single precision, and repairs them if asked."""

    intensities: bool
    offset: Array
    factor: Array
    repair: Repair | None = None

    @classmethod
    def as_intensities(cls, X: Array) -> "Reading":
        """Non-negative values, divided by the largest."""
        return cls(True, np.zeros(1), 1 / X.max(keepdims=True)[0])

    @classmethod
    def as_z_scores(cls, X: Array) -> "Reading":
        scaling = feature_scaling(X)
        return cls(False, scaling.mean, scaling.factor)

    def apply(self, X: Array) -> Array:
        return in_batches(self._read, X)

    def levels(self, values: Array) -> Array:
        """The space in which samples vary about linearly: for intensities, unit-length roots."""
        return normalize(np.sqrt(values)) if self.intensities else values

    def _read(self, X: Array) -> Array:
        scaled = X - self.offset
        scaled *= self.factor
        values = np.clip(scaled, 0 if self.intensities else -1e6, 1e6, out=scaled).astype(
            np.float32
        )
        return values if self.repair is None else self.repair.apply(values)


@dataclass(frozen=True)
class Features:
    """A reading's levels on their principal axes, followed by its profile if `closest` is set.

    The profile holds quantiles of a sample's values, and of their differences from the closest
    features. It ignores where in an image a value lies, so it outlasts a change of view.
    """

    reading: Reading
    axes: Array
    closest: Indices | None
    mean: Array
    gains: Array

    @classmethod
    def fit(
        cls, reading: Reading, values: Array, profile: bool, rng: np.random.RandomState
    ) -> "Features":
        """Learn from shuffled `values` that `reading` returned."""
        axes = _principal_span(reading.levels(values), rng)
        closest = closest_features(values, patches_of(reading, values, rng)) if profile else None
        unscaled = cls(reading, axes, closest, np.zeros(1, np.float32), np.ones(1, np.float32))
        Z = unscaled.apply(values)
        main, *quantiles = np.split(Z.var(axis=0), axes.shape[1] + np.array([0, _N_QUANTILES]))
        gains = [np.full_like(main, 1 / np.sqrt(main.sum() + 1e-12))]
        # Quantiles that hardly vary are not blown up.
        gains += [np.full_like(q, _PROFILE_WEIGHT / np.sqrt(q.sum() + 1e-3)) for q in quantiles]
        return replace(unscaled, mean=Z.mean(axis=0), gains=np.concatenate(gains))

    def apply(self, values: Array) -> Array:
        return (in_batches(self._describe, values) - self.mean) * self.gains

    def change(self, shift: Array) -> Array:
        """What adding `shift` to the levels adds to the features. The profile stays."""
        padding = len(self.gains) - self.axes.shape[1]
        return np.pad(shift @ self.axes, ((0, 0), (0, padding))) * self.gains

    def _describe(self, values: Array) -> Array:
        coordinates = self.reading.levels(values) @ self.axes
        if self.closest is None:
            return coordinates
        contrasts = np.abs(values - values.take(self.closest, axis=1))
        ranks = ((np.arange(_N_QUANTILES) + 0.5) / _N_QUANTILES * values.shape[1]).astype(int)
        quantiles = [np.sqrt(np.sort(part, axis=1)[:, ranks]) for part in (values, contrasts)]
        return np.hstack([coordinates, *quantiles])


def looks_like_images(X: Array) -> bool:
    """Whether X has many non-negative features, most of which span half of one common range."""
    spans = np.ptp(X, axis=0)
    return bool(len(spans) >= _FEWEST_PIXELS and X.min() >= 0 and np.median(spans) >= X.max() / 2)


def patches_of(reading: Reading, values: Array, rng: np.random.RandomState) -> list[Patch]:
    """The patches that the repair has found already, or new ones."""
    return find_patches(values, rng) if reading.repair is None else reading.repair.patches


def in_batches(function: Callable[[Array], Array], X: Array) -> Array:
    """`function` of X's rows, a batch at a time so that its temporaries stay small."""
    return np.concatenate([function(X[rows]) for rows in gen_batches(len(X), _BATCH)])


def _principal_span(X: Array, rng: np.random.RandomState) -> Array:
    """An orthonormal basis near that of the leading principal axes, by subspace iteration."""
    if X.shape[1] <= _WIDEST_UNREDUCED:
        return np.eye(X.shape[1], dtype=X.dtype)
    X = X - X.mean(axis=0)
    if len(X) <= _N_AXES:
        return linalg.qr(X.T, mode="economic")[0]
    sketch = X.T @ rng.normal(size=(len(X), _N_AXES)).astype(X.dtype)
    sketch = X.T @ linalg.qr(X @ linalg.lu(sketch, permute_l=True)[0], mode="economic")[0]
    return linalg.qr(sketch, mode="economic")[0]
