"""Wild cells: single values far beyond all others of their feature, such as −999 or a typing error.

A heavy tail thins out by degrees, so only values beyond a gap are suspect. They are believed if the
same samples are extreme in another feature too, as a rare group is in its markers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse, stats

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, Sparse, dense
from mvsub.numerics.products import stored_columns, take_columns

# A value lies beyond a gap if it is this many times as far from the median as the one before.
# Counts come in bursts, and get more room.
_GAP, _GAP_IN_COUNTS = 3, 5
# More samples than this share are a group of their own, whatever their values.
_MOST_WILD = 0.1
_SMALLEST_GROUP = 3
_LEVEL = 0.01
# A row with more wild cells than this share is a strange sample, which is judged as a whole.
_MOST_PER_ROW = 0.2


@dataclass(frozen=True)
class Fences:
    """How far each feature's values may lie from its median.

    Attributes:
        columns: For counts, the columns that have a fence. Features all have one.
    """

    medians: Array
    limits: Array
    columns: Indices | None = None

    @classmethod
    def fit(cls, X: Matrix, *, is_counts: bool) -> Self:
        if is_counts:
            columns, limits = _count_limits(sparse.csr_array(X))
            return cls(np.zeros(len(columns)), limits, columns)
        features = np.sort(dense(X).T, axis=1)
        medians = features[:, features.shape[1] // 2].copy()
        return cls(medians, _feature_limits(np.sort(np.abs(features - medians[:, None]), axis=1)))

    def wild(self, X: Matrix) -> tuple[Indices, Indices]:
        """The rows and the columns of the wild cells."""
        rows, places, _ = self._beyond(X)
        return rows, places if self.columns is None else self.columns[places]

    def apply(self, X: Matrix) -> Matrix:
        """X with the feature's median in each wild cell."""
        rows, places, excess = self._beyond(X)
        if not rows.size:
            return X
        if self.columns is not None:
            cells = sparse.csr_array((excess, (rows, self.columns[places])), shape=X.shape)
            return sparse.csr_array(X) - cells
        X = dense(X).copy()
        X[rows, places] = self.medians[places]
        return X

    def _beyond(self, X: Matrix) -> tuple[Indices, Indices, Array]:
        """Each wild cell's row, the number of its fence, and its value less the median."""
        if self.columns is not None:
            cells = take_columns(X, self.columns).tocoo()
            is_wild = np.abs(cells.data) > self.limits[cells.col]
            return cells.row[is_wild], cells.col[is_wild], cells.data[is_wild]
        X = dense(X)
        is_wild = (self.medians - self.limits > X) | (self.medians + self.limits < X)
        rows, places = np.divmod(np.flatnonzero(is_wild), X.shape[1])
        is_single = np.bincount(rows)[rows] < max(_MOST_PER_ROW * X.shape[1], _SMALLEST_GROUP)
        rows, places = rows[is_single], places[is_single]
        return rows, places, X[rows, places] - self.medians[places]


def fit_fences(
    parts: Sequence[Matrix], rows: Sequence[Indices], are_counts: Sequence[bool]
) -> list[Fences]:
    """The fences of several views, from their `parts`, which hold the samples `rows`.

    They are moved out to let the markers of rare groups in, which may be in different views.
    """
    fences = [Fences.fit(X, is_counts=flag) for X, flag in zip(parts, are_counts, strict=True)]
    starts = np.cumsum([0, *(len(each.limits) for each in fences)])
    found = []
    for each, X, numbers, start in zip(fences, parts, rows, starts[:-1], strict=True):
        wild_rows, places, excess = each._beyond(X)
        found.append((numbers[wild_rows], start + places, excess))
    samples, features, excess = map(np.concatenate, zip(*found, strict=True))
    is_marker = _are_markers(samples, features, excess, max(map(len, rows)))
    limits = np.concatenate([each.limits for each in fences])
    np.maximum.at(limits, features[is_marker], _GAP * np.abs(excess[is_marker]))
    widened = np.split(limits, starts[1:-1])
    return [replace(each, limits=part) for each, part in zip(fences, widened, strict=True)]


def _feature_limits(distances: Array) -> Array:
    """From each feature's ascending distances to its median, which are the rows."""
    tail = distances[:, -int(_MOST_WILD * distances.shape[1]) - 1 :]
    limits = np.where(tail > 0, _GAP * tail, np.inf)
    following = np.column_stack([tail[:, 1:], np.full(len(tail), np.inf)])
    return limits[np.arange(len(tail)), (following >= limits).argmax(axis=1)]


def _count_limits(X: Sparse) -> tuple[Indices, Array]:
    """The columns that have a gap, and their limits. The view's typical count is never wild."""
    sizes = np.abs(X.data)
    if not sizes.any():
        return np.empty(0, dtype=int), np.empty(0)
    typical = np.median(sizes[sizes > 0])
    columns, sizes = X.indices[sizes > typical], sizes[sizes > typical]
    order = np.lexsort((sizes, columns))
    columns, sizes = columns[order], sizes[order]
    before = np.where(np.diff(columns, prepend=-1) == 0, np.roll(sizes, 1), typical)
    n_beyond = np.searchsorted(columns, columns, side="right") - np.arange(len(columns))
    is_gap = (sizes > _GAP_IN_COUNTS * before) & (n_beyond <= _MOST_WILD * X.shape[0])
    fenced, first = np.unique(columns[is_gap], return_index=True)
    return fenced, _GAP_IN_COUNTS * before[is_gap][first]


def _are_markers(samples: Indices, features: Indices, excess: Array, n_samples: int) -> Mask:
    """Which cells share their samples with those of another feature, far more than by chance."""
    if not samples.size:
        return np.zeros(0, dtype=bool)
    # A feature's high values and its low ones are two markers.
    markers = np.unique(2 * features + (excess > 0), return_inverse=True)[1]
    sizes = np.bincount(markers)
    # A code for "missing" is one value, however many features of a sample have it.
    distinct = np.unique(np.column_stack([markers, excess]), axis=0)[:, 0].astype(int)
    varies = 2 * np.bincount(distinct) > sizes
    is_candidate = (varies & (sizes >= _SMALLEST_GROUP))[markers]
    B = sparse.csr_array((is_candidate.astype(np.float64), (samples, markers)))
    B.eliminate_zeros()
    shared = (B.T @ B).tocoo()
    first, second, counts = shared.row, shared.col, shared.data
    is_close = (first != second) & (2 * counts >= np.maximum(sizes[first], sizes[second]))
    first, second, counts = first[is_close], second[is_close], counts[is_close]
    chance = stats.poisson.sf(counts - 1, sizes[first] * sizes[second] / n_samples)
    is_pair = chance * len(stored_columns(B)[0]) ** 2 < _LEVEL
    partners = sparse.csr_array((counts[is_pair], (first[is_pair], second[is_pair])), shared.shape)
    return (B @ partners)[samples, markers] > 0
