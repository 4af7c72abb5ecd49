"""Samples that should not shape a fit: copies of another, and outliers that are like no other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array
from scipy import sparse, special, stats
from scipy.sparse.csgraph import connected_components
from sklearn.utils import gen_batches

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix
from mvsub.numerics.graphs import nearest_neighbours, neighbour_graph
from mvsub.views.views import Views

# Where fewer of the distinct rows occur just once, the data is discrete and repeats are its mass.
_SINGLE_SHARE = 0.8
_HASHED_AT_ONCE = 2**17
# So few, that the members of a rare group vouch for each other.
N_WITNESSES = 3
# Near copies are more than this many samples, at this share of the usual squared distance.
_CROWD, _TOUCHING = 10, 1e-3
# In robust standard deviations of the logarithm of a sample's remoteness.
OUTLYING, _UNFAMILIAR = 3.5, 3.0
_STEEPNESS = 3
_LEAST_DEVIATION = 0.05
# The scores' variances sum to 1, so a squared distance below this is rounding error.
_ROUNDING = 1e-9


def first_occurrences(views: Views, labels: Indices | None = None) -> Indices:
    """For each sample, the first row with the same values in all views, and the same label."""
    n = views.n_samples
    digests = np.zeros(n, dtype=np.uint64) if labels is None else hash_array(labels)
    for X, present in zip(views.matrices, views.present.T, strict=True):
        digests = hash_array(digests) + np.where(present, _row_digests(X), np.uint64(1))
    _, first, kind, counts = np.unique(digests, True, True, True)
    return first[kind] if np.mean(counts == 1) >= _SINGLE_SHARE else np.arange(n)


def _row_digests(X: Matrix) -> NDArray[np.uint64]:
    """Sums of the cells' bits times an odd number for each column, modulo 2⁶⁴."""
    if not isinstance(X, np.ndarray):
        X = sparse.csr_array(X)
        terms = _bits(X.data) * (hash_array(X.indices.astype(np.int64) + 1) | np.uint64(1))
        return np.diff(np.cumulative_sum(terms, include_initial=True)[X.indptr])
    factors = hash_array(np.arange(1, X.shape[1] + 1)) | np.uint64(1)
    runs = gen_batches(len(X), max(_HASHED_AT_ONCE // X.shape[1], 1))
    return np.concatenate([_bits(X[rows]) @ factors for rows in runs])


def _bits(values: Array) -> NDArray[np.uint64]:
    """Byte-swapped, since whole numbers end in zero bits, which a product would keep."""
    return np.add(values, 0.0, dtype=np.float64).view(np.uint64).byteswap(inplace=True)


@dataclass(frozen=True)
class Spacing:
    """How far samples lie from their nearest others, to tell whether another one belongs.

    A sample's remoteness is its mean squared distance to its nearest points, plus the residual
    that its coordinates leave out, over the same figure for those points. So the members of a
    diffuse group are not remote.

    Attributes:
        points: The samples' coordinates.
        squares: Each one's mean squared distance, with its residual.
        centre, deviation: The median and the robust deviation of the logarithms of remoteness.
    """

    points: Array
    squares: Array
    centre: float
    deviation: float

    @classmethod
    def fit(cls, points: Array, residuals: Array, neighbours: Indices) -> Self:
        squares = _mean_squares(points, residuals, points[neighbours])
        logs = np.log(squares / squares[neighbours].mean(axis=1))
        return cls(points, squares, float(np.median(logs)), _deviation(logs))

    def excess(self, points: Array, residuals: Array, neighbours: Indices) -> Array:
        """By how many robust deviations each sample is more remote than usual."""
        squares = _mean_squares(points, residuals, self.points[neighbours])
        # Beside a tight clique, an ordinary distance would seem remote.
        usual = np.maximum(self.squares[neighbours].mean(axis=1), np.median(self.squares))
        return (np.log(squares / usual) - self.centre) / self.deviation


def familiarity(excess: Array) -> Array:
    """Near 1 for samples like the fitted ones, and near 0 for outliers."""
    return special.expit(_STEEPNESS * (_UNFAMILIAR - excess))


def _mean_squares(points: Array, residuals: Array, nearest: Array) -> Array:
    differences = nearest - points[:, None]
    return np.vecdot(differences, differences).mean(axis=1) + residuals + _ROUNDING


def _deviation(logs: Array) -> float:
    return max(float(stats.median_abs_deviation(logs, scale="normal")), _LEAST_DEVIATION)


def _is_noise(points: Array, residuals: Array) -> Mask:
    """Samples of noise vouch for each other at the centre, but the axes explain little of them."""
    unexplained = residuals / (np.vecdot(points, points) + _ROUNDING)
    return _is_high(residuals) & _is_high(unexplained) & (unexplained > 1)


def _is_high(values: Array) -> Mask:
    logs = np.log(values + _ROUNDING)
    return logs > np.median(logs) + _UNFAMILIAR * _deviation(logs)


def screen(points: Array, residuals: Array, present: Mask) -> tuple[Mask, Mask]:
    """Which samples are outliers, and which are the surplus of a crowd of near copies."""
    if len(points) <= 2 * _CROWD:
        return np.zeros(len(points), dtype=bool), np.zeros(len(points), dtype=bool)
    squares, neighbours = nearest_neighbours(points, _CROWD)
    witnesses = neighbours[:, :N_WITNESSES]
    spacing = Spacing.fit(points, residuals, witnesses)
    is_outlier = spacing.excess(points, residuals, witnesses) > OUTLYING
    patterns = np.unique(present, axis=0, return_inverse=True)[1].ravel()
    for pattern in np.flatnonzero(np.bincount(patterns) > 2 * _CROWD):
        # Residuals compare only among samples that have the same views.
        rows = patterns == pattern
        is_outlier[rows] |= _is_noise(points[rows], residuals[rows])

    is_touching = squares < _TOUCHING * np.median(squares[:, -1])
    links = neighbour_graph(1.0 * (is_touching & is_touching[:, -1:]), neighbours)
    links.eliminate_zeros()
    crowds = connected_components(links, directed=False)[1]
    order = np.lexsort((points[:, 0], crowds))
    places = np.empty(len(points), dtype=int)
    places[order] = np.arange(len(order)) - np.searchsorted(crowds[order], crowds[order])
    # Enough stay to be a group, should the crowd be far from all else.
    return is_outlier, places > N_WITNESSES
