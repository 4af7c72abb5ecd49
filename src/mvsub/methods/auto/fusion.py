"""One graph from several spaces, by the ranks that two samples have among each other's neighbours.

A rank over the number of samples is a p-value, whatever the space's scale and dimension. Summing
logarithms combines them as Fisher's method does, and a view that a pair lacks just adds nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.graphs import adaptive_weights, neighbour_graph, symmetrise

# Past a third of the samples a rank is no evidence, as ln(1/p) falls below its mean of 1.
_FARTHEST_SHARE = 1 / 3
# Deeper ranks cost time, and add next to nothing.
_DEEPEST = 300
_LIFT = 0.4
_TIE = 1e-10
_BLOCK = 256


@dataclass(frozen=True)
class Space:
    """All samples' coordinates, and how far each sample's can be trusted: 0 if it has none."""

    points: Array
    trust: Array
    weight: float


def fused_graph(spaces: Sequence[Space], sizes: Sequence[int]) -> Sparse:
    """The sum of symmetric adaptive-neighbour graphs, one for each number of neighbours."""
    n = len(spaces[0].points)
    sizes = [min(size, n - 2) for size in sizes]
    depth = max(min(int(_FARTHEST_SHARE * n), _DEEPEST), max(sizes) + 1)
    evidence = sum((rank_evidence(space, depth) for space in spaces), sparse.csr_array((n, n)))
    evidence += evidence.T
    found = [
        _largest(evidence[rows].toarray(), rows, max(sizes) + 1) for rows in gen_batches(n, _BLOCK)
    ]
    strengths, neighbours = map(np.vstack, zip(*found, strict=True))
    weights = np.zeros((n, max(sizes)))
    for size in sizes:
        weights[:, :size] += adaptive_weights(-strengths[:, : size + 1])[0]
    return symmetrise(neighbour_graph(weights * (strengths[:, :-1] > 0), neighbours[:, :-1]))


def rank_evidence(space: Space, depth: int) -> Sparse:
    """weight·trust_i·trust_j·ln((K + 1)/rank) for sample i's K nearest by angle.

    K is `depth` times the share of the samples that the space has.
    """
    n, members = len(space.points), np.flatnonzero(space.trust)
    count = min(-(-depth * len(members) // n), len(members) - 1)
    if count < 1:
        return sparse.csr_array((n, n))
    U = onto_sphere(space.points[members])
    found = [_largest(U[rows] @ U.T, rows, count) for rows in gen_batches(len(U), _BLOCK)]
    cosines, neighbours = map(np.vstack, zip(*found, strict=True))
    neighbours = members[neighbours].astype(np.int32)
    values = np.log((count + 1) / _ranks(cosines)) * space.trust[neighbours]
    values *= space.weight * space.trust[members, None]
    starts = count * np.concatenate([[0], np.cumsum(space.trust != 0)], dtype=np.int32)
    return sparse.csr_array((values.ravel(), neighbours.ravel(), starts), shape=(n, n))


def onto_sphere(Z: Array, height: float | None = None) -> Array:
    """Rows of length 1 after a constant is appended, by default `lift(Z)`.

    Angles suit many dimensions better than distances do. The constant keeps the map one-to-one,
    so that a sample's distance from the centre is not lost.
    """
    return normalize(np.column_stack([Z, np.full(len(Z), height or lift(Z))]))


def lift(Z: Array) -> float:
    """A share of the rows' root mean square length, and no less than a typical entry."""
    share = max(_LIFT, Z.shape[1] ** -0.5)
    return float(share * np.linalg.norm(Z) / np.sqrt(len(Z))) or 1.0


def _largest(block: Array, rows: slice, count: int) -> tuple[Array, Indices]:
    """The largest entries off the diagonal in these rows of a square matrix, descending."""
    np.fill_diagonal(block[:, rows], -np.inf)
    # Negated, since partitioning is slow where most entries are equal and come first.
    columns = np.argpartition(-block, count - 1, axis=1)[:, :count]
    values = np.take_along_axis(block, columns, axis=1)
    order = np.argsort(-values, axis=1)
    return np.take_along_axis(values, order, axis=1), np.take_along_axis(columns, order, axis=1)


def _ranks(descending: Array) -> Indices:
    """Equals share the last of their ranks: being one of many duplicates says little."""
    width = descending.shape[1]
    is_last = np.diff(descending, axis=1, append=-np.inf) < -_TIE
    ranks = np.where(is_last, np.arange(1, width + 1), width)
    return np.minimum.accumulate(ranks[:, ::-1], axis=1)[:, ::-1]


def evenly_spread(Z: Array, count: int) -> Indices:
    """At most `count` rows, at equal steps along the first axis: row order plays no part."""
    if len(Z) <= count:
        return np.arange(len(Z))
    steps = (2 * np.arange(count) + 1) * len(Z) // (2 * count)
    return np.sort(np.argsort(Z[:, 0], kind="stable")[steps])
