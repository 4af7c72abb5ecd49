"""Neighbours among a bounded number of anchors, which keeps time and memory linear."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.graphs import adaptive_weights, nearest_neighbours, neighbour_graph

_LIFT = 0.4


def evenly_spread(Z: Array, count: int) -> Indices:
    """At most `count` rows, at equal steps along the first axis: row order plays no part."""
    if len(Z) <= count:
        return np.arange(len(Z))
    steps = (2 * np.arange(count) + 1) * len(Z) // (2 * count)
    return np.sort(np.argsort(Z[:, 0], kind="stable")[steps])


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


@dataclass(frozen=True)
class AnchorSpace:
    """The anchors under one metric of the joint space, and links from any sample to them."""

    metric: Array
    height: float
    anchors: Array
    n_neighbors: int

    @classmethod
    def fit(cls, anchors: Array, metric: Array, n_neighbors: int) -> Self:
        mapped = anchors @ metric
        height = lift(mapped)
        return cls(metric, height, onto_sphere(mapped, height), min(n_neighbors, len(anchors) - 2))

    def links(self, Z: Array | None = None) -> Sparse:
        """(n, n_anchors) adaptive-neighbour weights, in rows that sum to 1.

        Without Z, those of the anchors themselves, none of which links to itself.
        """
        queries = None if Z is None else onto_sphere(Z @ self.metric, self.height)
        costs, neighbours = nearest_neighbours(self.anchors, self.n_neighbors + 1, queries)
        return neighbour_graph(adaptive_weights(costs)[0], neighbours[:, :-1], len(self.anchors))
