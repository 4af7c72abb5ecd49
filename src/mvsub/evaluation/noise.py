"""Corruption of the data, before any preprocessing.

A noise is called as `noise(data, rng)`. For paired data it returns the noisy views, in which rows
after the data's own are added samples that are not scored. For recognition it returns the noisy X.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

import numpy as np
from pydantic import Field
from scipy import sparse

from mvsub.data.containers import PairedData, UnpairedData
from mvsub.evaluation.draw import (
    PAIRED_TASKS,
    ProtocolError,
    Rate,
    Task,
    ViewChoice,
    find_views,
    share,
)
from mvsub.numerics.arrays import Array, Indices, Matrix, dense
from mvsub.numerics.scaling import feature_scaling
from mvsub.views.kinds import take_samples

Noise: TypeAlias = Callable[[Any, np.random.Generator], Any]
_NonNegative: TypeAlias = Annotated[float, Field(ge=0, allow_inf_nan=False)]


@dataclass(frozen=True)
class PixelNoise:
    """round(`rate` × d) random pixels of every image, training and test, get random values.

    This is `noise=pixels`, for recognition.

    Args:
        rate: The share of each image's pixels.
        values: "uniform" over the range of the pixels, or "salt_and_pepper" for its two ends.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digit_poses")
        >>> X = PixelNoise(rate=0.25)(data, np.random.default_rng(0))
        >>> float((X != data.X).mean())
        0.25
    """

    tasks: ClassVar[tuple[Task, ...]] = ("recognition",)

    rate: Rate = 0.1
    values: Literal["uniform", "salt_and_pepper"] = "uniform"

    def __call__(self, data: UnpairedData, rng: np.random.Generator) -> Array:
        """The noisy images, of shape (n, d)."""
        if data.value_range is None:
            raise ProtocolError(
                "noise=pixels needs images, and this data has none. Use noise=none."
            )
        X = data.X.astype(np.float64)
        n, d = X.shape
        count = round(self.rate * d)
        hit = rng.permuted(np.broadcast_to(np.arange(d) < count, X.shape), axis=1)
        if self.values == "uniform":
            X[hit] = rng.uniform(*data.value_range, size=n * count)
        else:
            X[hit] = rng.choice(data.value_range, size=n * count)
        return X


@dataclass(frozen=True)
class GaussianNoise:
    """round(`rate` × n) random rows of each view get Gaussian noise in every feature.

    This is `noise=gaussian`. Each view draws its own rows among the n that it has. Counts and
    graphs stay so: they do not become negative, and whole numbers are rounded at random.

    Args:
        rate: The share of each view's rows.
        scale: The size of the noise, in standard deviations of each feature.
        views: The views to corrupt, by name or by number from 1. None is all.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digits")
        >>> Xs = GaussianNoise(rate=0.1, views="fourier")(data, np.random.default_rng(0))
        >>> [int((X != clean).any(axis=1).sum()) for X, clean in zip(Xs, data.views)]
        [0, 0, 180]
    """

    tasks: ClassVar[tuple[Task, ...]] = PAIRED_TASKS

    rate: Rate = 0.2
    scale: _NonNegative = 1.0
    views: ViewChoice | None = None

    def __call__(self, data: PairedData, rng: np.random.Generator) -> list[Matrix]:
        """The views, each of its own shape and as sparse or dense as it was."""
        Xs = list(data.views)
        for view in _chosen_views(self.views, data):
            present = np.flatnonzero(data.present[:, view])
            rows = rng.choice(present, share(self.rate, len(present)), replace=False)
            values = _ViewValues.of(data, view).scattered(dense(Xs[view][rows]), self.scale, rng)
            Xs[view] = _with_rows(Xs[view], rows, values)
        return Xs


@dataclass(frozen=True)
class OutlierNoise:
    """A share of each view's cells become values far from their feature's mean, on either side.

    This is `noise=outliers`. In counts and graphs the values lie above the mean, and are whole
    numbers if the others are. A constant feature has no deviation, and stays as it is.

    Args:
        rate: The share of the cells, zeros included, in the rows that a view has.
        scale: Their distance from the mean, in standard deviations of the feature.
        views: The views to corrupt, by name or by number from 1. None is all.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digits")
        >>> Xs = OutlierNoise(rate=0.01, scale=200)(data, np.random.default_rng(0))
        >>> float((Xs[2] != data.views[2]).mean().round(3))
        0.01
    """

    tasks: ClassVar[tuple[Task, ...]] = PAIRED_TASKS

    rate: Rate = 0.005
    scale: _NonNegative = 200.0
    views: ViewChoice | None = None

    def __call__(self, data: PairedData, rng: np.random.Generator) -> list[Matrix]:
        """The views, each of its own shape and as sparse or dense as it was."""
        Xs = list(data.views)
        for view in _chosen_views(self.views, data):
            present, width = np.flatnonzero(data.present[:, view]), Xs[view].shape[1]
            n_cells = len(present) * width
            cells = rng.choice(n_cells, share(self.rate, n_cells), replace=False)
            rows, columns = np.divmod(cells, width)
            values = _ViewValues.of(data, view).far_out(columns, self.scale, rng)
            Xs[view] = _with_cells(Xs[view], present[rows], columns, values)
        return Xs


@dataclass(frozen=True)
class DuplicateNoise:
    """Copies of two random samples are added, round(`rate` × n) in all, and are not scored.

    This is `noise=duplicates`.

    Args:
        rate: How many rows are added, as a share of the n samples.
        views: The views that repeat, by name or by number from 1. None is all. In the others, an
            added row is that of a random sample.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digits")
        >>> Xs = DuplicateNoise(rate=0.1)(data, np.random.default_rng(0))
        >>> len(Xs[0]), len(np.unique(Xs[0][1797:], axis=0))
        (1977, 2)
    """

    tasks: ClassVar[tuple[Task, ...]] = PAIRED_TASKS

    rate: _NonNegative = 0.33
    views: ViewChoice | None = None

    def __call__(self, data: PairedData, rng: np.random.Generator) -> list[Matrix]:
        """The views, with the added rows last."""
        count, chosen = share(self.rate, data.n_samples), _chosen_views(self.views, data)
        with_a_view = np.flatnonzero(data.present[:, chosen].any(axis=1))
        copied = np.resize(rng.permutation(with_a_view)[:2], count)
        others = rng.integers(data.n_samples, size=count)
        return [
            _with_copies(data, view, copied if view in chosen else others)
            for view in range(len(data.views))
        ]


@dataclass(frozen=True)
class RandomSampleNoise:
    """round(`rate` × n) samples of pure noise are added, and are not scored.

    This is `noise=random_samples`. Each feature is Gaussian around its mean, whatever the others
    are. Counts and graphs stay so, as under `GaussianNoise`.

    Args:
        rate: How many rows are added, as a share of the n samples.
        scale: The size of the noise, in standard deviations of each feature.
        views: The views that hold noise, by name or by number from 1. None is all. In the others,
            an added row is that of a random sample.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digits")
        >>> Xs = RandomSampleNoise(rate=0.03)(data, np.random.default_rng(0))
        >>> [X.shape for X in Xs]
        [(1851, 64), (1851, 16), (1851, 40)]
    """

    tasks: ClassVar[tuple[Task, ...]] = PAIRED_TASKS

    rate: _NonNegative = 0.03
    scale: _NonNegative = 3.0
    views: ViewChoice | None = None

    def __call__(self, data: PairedData, rng: np.random.Generator) -> list[Matrix]:
        """The views, with the added rows last."""
        count = share(self.rate, data.n_samples)
        others = rng.integers(data.n_samples, size=count)
        Xs = [_with_copies(data, view, others) for view in range(len(data.views))]
        for view in _chosen_views(self.views, data):
            values = _ViewValues.of(data, view)
            rows = values.scattered(np.tile(values.mean, (count, 1)), self.scale, rng)
            Xs[view] = _with_added_rows(data, view, rows)
        return Xs


@dataclass(frozen=True)
class _ViewValues:
    """What a view's values are like, so that noise has their size and leaves a view of its kind.

    Attributes:
        mean: Of each feature, over the rows that are present.
        deviation: Each feature's standard deviation there.
        non_negative: Whether the view is counts or a graph without negative values.
        whole: Whether those are whole numbers, by which preprocessing tells counts from weights.
    """

    mean: Array
    deviation: Array
    non_negative: bool
    whole: bool

    @classmethod
    def of(cls, data: PairedData, view: int) -> Self:
        X = data.views[view][data.present[:, view]]
        scaling = feature_scaling(X)
        deviation = np.zeros(X.shape[1])
        np.divide(1, scaling.factor, out=deviation, where=scaling.factor > 0)
        values = X if isinstance(X, np.ndarray) else X.data
        non_negative = data.kinds[view] != "features" and not (values < 0).any()
        return cls(scaling.mean, deviation, non_negative, non_negative and not (values % 1).any())

    def scattered(self, rows: Array, scale: float, rng: np.random.Generator) -> Array:
        """These rows with Gaussian noise added."""
        noisy = rows + scale * self.deviation * rng.standard_normal(rows.shape)
        if self.non_negative:
            noisy = noisy.clip(min=0)
        # Rounding to the nearest would undo the noise of rare words, whose deviation is small.
        return np.floor(noisy + rng.random(rows.shape)) if self.whole else noisy

    def far_out(self, columns: Indices, scale: float, rng: np.random.Generator) -> Array:
        """An outlier for each of these features."""
        sides = 1 if self.non_negative else rng.choice([-1, 1], len(columns))
        values = self.mean[columns] + sides * scale * self.deviation[columns]
        return values.round() if self.whole else values


def _chosen_views(views: ViewChoice | None, data: PairedData) -> list[int]:
    if views is None:
        return list(range(len(data.views)))
    return sorted(find_views(views, data.view_names, "noise.views"))


def _with_rows(X: Matrix, rows: Indices, values: Array) -> Matrix:
    """A copy of X in which these rows hold `values`."""
    source = np.arange(X.shape[0])
    source[rows] = X.shape[0] + np.arange(len(rows))
    return _joined([[X], [values]])[source]


def _with_cells(X: Matrix, rows: Indices, columns: Indices, values: Array) -> Matrix:
    """A copy of X in which these cells hold `values`."""
    if isinstance(X, np.ndarray):
        X = X.copy()
        X[rows, columns] = values
        return X
    hit = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=X.shape)
    return X - X * hit + sparse.csr_array((values, (rows, columns)), shape=X.shape)


def _with_copies(data: PairedData, view: int, copied: Indices) -> Matrix:
    rows = np.concatenate([np.arange(data.n_samples), copied])
    return take_samples(data.views[view], data.kinds[view], rows)


def _with_added_rows(data: PairedData, view: int, rows: Array) -> Matrix:
    """In a graph the added samples get columns too, and no links among themselves."""
    X = data.views[view]
    if data.kinds[view] != "graph":
        return _joined([[X], [rows]])
    return _joined([[X, rows.T], [rows, np.zeros((len(rows), len(rows)))]])


def _joined(blocks: list[list[Matrix]]) -> Matrix:
    """A block matrix that is as sparse or dense as its first block."""
    if isinstance(blocks[0][0], np.ndarray):
        return np.block(blocks)
    return sparse.block_array([list(map(sparse.csr_array, row)) for row in blocks], format="csr")
