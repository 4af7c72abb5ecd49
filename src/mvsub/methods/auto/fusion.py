"""One graph from several spaces, by the ranks that two samples have among each other's neighbours.

A rank over the number of samples is a p-value, whatever the space's scale and dimension. Summing
logarithms combines them as Fisher's method does, and a view that a pair lacks just adds nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import gen_batches

from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.graphs import adaptive_weights, neighbour_graph, symmetrise
from mvsub.numerics.scaling import unit_rows

Single: TypeAlias = NDArray[np.float32]

# Past a third of the samples a rank is no evidence, as ln(1/p) falls below its mean of 1.
_FARTHEST_SHARE = 1 / 3
# Deeper ranks cost time, and add next to nothing.
_DEEPEST = 200
_FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 8, 40
_LIFT = 0.4
# Below this, 1 − cos is rounding error in single precision.
_TIE = np.float32(1e-6)
_BLOCK = 96


@dataclass(frozen=True)
class Space:
    """All samples' coordinates, and how far each sample's can be trusted: 0 if it has none."""

    points: Array
    trust: Array
    weight: float


@dataclass(frozen=True)
class Ranking:
    """Each sample's best partners, and the evidence for them, descending. Both are (n, k)."""

    partners: Indices
    evidence: Array

    def graph(self, sizes: Sequence[int]) -> Sparse:
        """The sum of symmetric adaptive-neighbour graphs, one for each number of neighbours."""
        sizes = [min(size, self.partners.shape[1] - 1) for size in sizes]
        weights = np.zeros((len(self.partners), most := max(sizes)))
        for size in sizes:
            weights[:, :size] += adaptive_weights(-self.evidence[:, : size + 1])[0]
        weights *= self.evidence[:, :most] > 0
        return symmetrise(neighbour_graph(weights, self.partners[:, :most]))


def neighbour_counts(n_samples: int, n_groups: int) -> list[int]:
    """Few neighbours keep small groups apart, and many keep large ones whole."""
    half_group = round(n_samples / (2 * n_groups))
    return [_FEWEST_NEIGHBOURS, min(max(half_group, _FEWEST_NEIGHBOURS), _MOST_NEIGHBOURS)]


def fuse(spaces: Sequence[Space], n_neighbors: int, deepest: int = _DEEPEST) -> Ranking:
    """The ranking for graphs of up to so many neighbours."""
    n = len(spaces[0].points)
    count = min(n_neighbors + 1, n - 1)
    evidence = rank_evidence(spaces, max(min(int(_FARTHEST_SHARE * n), deepest), count))
    found = [
        _largest(evidence[rows] + evidence[:, rows].T, rows, count)
        for rows in gen_batches(n, _BLOCK)
    ]
    strengths, partners = map(np.vstack, zip(*found, strict=True))
    return Ranking(partners, strengths.astype(np.float64))


def rank_evidence(spaces: Sequence[Space], depth: int) -> Single:
    """The sum over spaces of weight·trust_i·trust_j·ln((K + 1)/rank), for sample i's K nearest.

    Nearness is by angle. K is `depth` times the share of the samples that the space has.
    """
    n = len(spaces[0].points)
    evidence = np.zeros(n * n, dtype=np.float32)
    for space in spaces:
        members = np.flatnonzero(space.trust)
        count = min(-(-depth * len(members) // n), len(members) - 1)
        if count < 1:
            continue
        trust = space.trust[members].astype(np.float32)
        gains = (space.weight * np.log((count + 1) / np.arange(1, count + 1))).astype(np.float32)
        for rows, neighbours, ranks in _ranked(onto_sphere(space.points[members]), count):
            values = gains.take(ranks)
            if (trust != 1).any():
                values *= trust[rows, None] * trust.take(neighbours)
            columns = neighbours if len(members) == n else members.take(neighbours)
            cells = n * members[rows, None] + columns
            np.add.at(evidence, cells.ravel(), values.ravel())
    return evidence.reshape(n, n)


def _ranked(U: Array, count: int) -> Iterator[tuple[slice, Indices, Indices]]:
    """For runs of the unit rows U, the `count` nearest others and their ranks from 0."""
    single, places = U.astype(np.float32), np.arange(count, dtype=np.int32)
    columns = np.ascontiguousarray(single.T)
    for rows in gen_batches(len(U), _BLOCK):
        cosines = single[rows] @ columns
        np.fill_diagonal(cosines[:, rows], -np.inf)
        distances, neighbours = nearest_by_cosine(cosines, count + 1)
        # Equals share the last of their ranks: being one of many duplicates says little.
        ranks = np.where(distances[:, 1:] != distances[:, :-1], places, count - 1)
        yield rows, neighbours[:, :-1], np.minimum.accumulate(ranks[:, ::-1], axis=1)[:, ::-1]


def nearest_by_cosine(cosines: Single, count: int) -> tuple[Single, Indices]:
    """Each row's `count` least values of 1 − cos, ascending and rounded, and their columns.

    Positive floats sort as their bits do. With a column's number in place of the last bits of its
    distance, a plain sort of integers gives the neighbours, several times faster than `argsort`.
    `cosines` is overwritten.
    """
    width = cosines.shape[1]
    last_bits = 2 ** (width - 1).bit_length() - 1
    keys = np.subtract(1, cosines, out=cosines).view(np.int32)
    keys &= ~last_bits
    keys |= np.arange(width, dtype=np.int32)
    keys.partition(count - 1, axis=1)
    nearest = np.sort(keys[:, :count], axis=1)
    return np.maximum((nearest & ~last_bits).view(np.float32), _TIE), nearest & last_bits


def onto_sphere(Z: Array, height: float | None = None) -> Array:
    """Rows of length 1 after a constant is appended, by default `lift(Z)`.

    Angles suit many dimensions better than distances do. The constant keeps the map one-to-one,
    so that a sample's distance from the centre is not lost.
    """
    return unit_rows(np.column_stack([Z, np.full(len(Z), height or lift(Z))]))


def lift(Z: Array) -> float:
    """A share of the rows' root mean square length, and no less than a typical entry."""
    share = max(_LIFT, Z.shape[1] ** -0.5)
    return float(share * np.linalg.norm(Z) / np.sqrt(len(Z))) or 1.0


def _largest(block: Single, rows: slice, count: int) -> tuple[Array, Indices]:
    """The largest entries off the diagonal in these rows of a square matrix, descending."""
    np.fill_diagonal(block[:, rows], -np.inf)
    # Negated, since partitioning is slow where most entries are equal and come first.
    columns = np.argpartition(-block, count - 1, axis=1)[:, :count]
    values = np.take_along_axis(block, columns, axis=1)
    order = np.argsort(-values, axis=1)
    return np.take_along_axis(values, order, axis=1), np.take_along_axis(columns, order, axis=1)


def evenly_spread(Z: Array, count: int) -> Indices:
    """At most `count` rows, at equal steps along the first axis: row order plays no part."""
    if len(Z) <= count:
        return np.arange(len(Z))
    steps = (2 * np.arange(count) + 1) * len(Z) // (2 * count)
    return np.sort(np.argsort(Z[:, 0], kind="stable")[steps])
