"""The anchors as other samples meet them: in one search, over the views that a sample has."""

import warnings
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from mvsub.methods.auto.fusion import evenly_spread, lift, nearest_by_cosine, onto_sphere
from mvsub.methods.auto.projection import Projection
from mvsub.methods.auto.reduction import Scores
from mvsub.numerics.arrays import Array, Indices, Mask, Sparse
from mvsub.numerics.graphs import adaptive_weights, nearest_neighbours

# Among this many anchors, a sample is compared only with the shortlist of its region.
_SHORTLISTED_FROM, _REGIONS, _SHORTLIST = 4000, 64, 800


@dataclass(frozen=True)
class Gallery:
    """Closeness is the weighted sum of the views' cosines, each under its view's metric.

    Attributes:
        anchors: The views side by side. One that an anchor lacks is the mean of its neighbours'.
        regions: The centres of regions of the anchors, if these are many.
        shortlists: For each region, the anchors that are nearest to its centre.
    """

    metrics: list[Array]
    heights: list[float]
    weights: Array
    anchors: Array
    n_neighbors: int
    regions: Array | None = None
    shortlists: Indices | None = None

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
        points, size = _side_by_side(parts, weights), min(n_neighbors, W.shape[0] - 1)
        gallery = cls(metrics, heights, weights, points, size)
        return gallery.with_regions() if len(points) >= _SHORTLISTED_FROM else gallery

    def with_regions(self, count: int = _REGIONS, length: int = _SHORTLIST) -> Self:
        """The gallery with shortlists, which make a search several times as fast."""
        start = self.anchors[evenly_spread(self.anchors, count)]
        with warnings.catch_warnings(action="ignore"):  # Equal anchors leave regions empty.
            regions = KMeans(count, init=start, max_iter=10).fit(self.anchors).cluster_centers_
        length = min(max(length, 2 * self.n_neighbors), len(self.anchors))
        shortlists = nearest_neighbours(self.anchors, length, regions)[1]
        return replace(self, regions=regions, shortlists=shortlists)

    def search(self, scores: Scores) -> tuple[Array, Indices]:
        """Adaptive-neighbour weights, in rows that sum to 1, and their anchors, nearest first."""
        views = zip(scores.blocks, scores.present.T, self.metrics, self.heights, strict=True)
        parts = [_directions(T @ metric, rows, height) for T, rows, metric, height in views]
        queries, count = _side_by_side(parts, self.weights), self.n_neighbors + 1
        if self.regions is None or self.shortlists is None:
            return _search(self.anchors, queries, self.n_neighbors)
        costs = np.empty((len(queries), count))
        neighbours = np.empty((len(queries), count), dtype=int)
        closeness = queries @ self.regions.T - np.vecdot(self.regions, self.regions) / 2
        nearest, anchors = closeness.argmax(axis=1), self.anchors.astype(np.float32)
        for region in np.unique(nearest):
            rows, shortlist = np.flatnonzero(nearest == region), self.shortlists[region]
            cosines = queries[rows].astype(np.float32) @ anchors[shortlist].T
            costs[rows], places = nearest_by_cosine(cosines, count)
            neighbours[rows] = shortlist[places]
        return adaptive_weights(costs)[0], neighbours[:, :-1]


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

    def search(self, scores: Scores) -> tuple[Array, Indices]:
        """As `Gallery.search`, with the weights of all spaces side by side."""
        joint, found = self.projection.joint(scores), []
        for space in self.spaces:
            queries = onto_sphere(joint @ space.metric, space.height)
            found.append(_search(space.anchors, queries, space.n_neighbors))
        weights, neighbours = map(np.hstack, zip(*found, strict=True))
        return weights / len(found), neighbours


def _search(anchors: Array, queries: Array, n_neighbors: int) -> tuple[Array, Indices]:
    costs, neighbours = nearest_neighbours(anchors, n_neighbors + 1, queries)
    return adaptive_weights(costs)[0], neighbours[:, :-1]


def _directions(points: Array, present: Mask, height: float) -> Array:
    return onto_sphere(points, height) * present[:, None]


def _side_by_side(parts: list[Array], weights: Array) -> Array:
    return np.hstack([np.sqrt(weight) * U for U, weight in zip(parts, weights, strict=True)])
