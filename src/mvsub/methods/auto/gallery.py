"""The anchors as other samples meet them: in one search, over the views that a sample has."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.preprocessing import normalize

from mvsub.methods.auto.fusion import lift, onto_sphere
from mvsub.methods.auto.projection import Projection
from mvsub.methods.auto.reduction import Scores
from mvsub.numerics.arrays import Array, Mask, Sparse
from mvsub.numerics.graphs import adaptive_weights, nearest_neighbours, neighbour_graph


@dataclass(frozen=True)
class Gallery:
    """Closeness is the weighted sum of the views' cosines, each under its view's metric.

    Attributes:
        anchors: The views side by side. One that an anchor lacks is the mean of its neighbours'.
    """

    metrics: list[Array]
    heights: list[float]
    weights: Array
    anchors: Array
    n_neighbors: int

    @classmethod
    def fit(
        cls, anchors: Scores, metrics: list[Array], weights: Array, W: Sparse, n_neighbors: int
    ) -> Self:
        heights, parts = [], []
        for T, rows, metric in zip(anchors.blocks, anchors.present.T, metrics, strict=True):
            heights.append(lift(T[rows] @ metric) if T[rows].size else 1.0)
            U = _directions(T @ metric, rows, heights[-1])
            U[~rows] = W[~rows] @ U
            # With no neighbour to copy, it is the view's mean: equally far from everything.
            U[~U.any(axis=1), -1] = 1
            parts.append(normalize(U))
        size = min(n_neighbors, W.shape[0] - 1)
        return cls(metrics, heights, weights, _side_by_side(parts, weights), size)

    def links(self, scores: Scores) -> Sparse:
        """(n, n_anchors) adaptive-neighbour weights, in rows that sum to 1."""
        views = zip(scores.blocks, scores.present.T, self.metrics, self.heights, strict=True)
        parts = [_directions(T @ metric, rows, height) for T, rows, metric, height in views]
        return _links(self.anchors, _side_by_side(parts, self.weights), self.n_neighbors)


@dataclass(frozen=True)
class AnchorSpace:
    """The anchors on the sphere, under one metric of the joint space."""

    metric: Array
    height: float
    anchors: Array
    n_neighbors: int


@dataclass(frozen=True)
class JointGallery:
    """Closeness is the angle in the joint space. Only saved models hold one: no fit makes it."""

    projection: Projection
    spaces: list[AnchorSpace]

    def links(self, scores: Scores) -> Sparse:
        """(n, n_anchors) adaptive-neighbour weights, averaged over the spaces."""
        joint, found = self.projection.joint(scores), []
        for space in self.spaces:
            queries = onto_sphere(joint @ space.metric, space.height)
            found.append(_links(space.anchors, queries, space.n_neighbors))
        return sum(found) / len(found)


def _links(anchors: Array, queries: Array, n_neighbors: int) -> Sparse:
    costs, neighbours = nearest_neighbours(anchors, n_neighbors + 1, queries)
    return neighbour_graph(adaptive_weights(costs)[0], neighbours[:, :-1], len(anchors))


def _directions(points: Array, present: Mask, height: float) -> Array:
    return onto_sphere(points, height) * present[:, None]


def _side_by_side(parts: list[Array], weights: Array) -> Array:
    return np.hstack([np.sqrt(weight) * U for U, weight in zip(parts, weights, strict=True)])
