"""The samples that vote in `AutoRecognizer`: real and virtual, and never too many."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvsub.methods.recognition.auto.vote import ballots_of
from mvsub.numerics.arrays import Array, Indices

_LARGEST_GALLERY = 6000


@dataclass(frozen=True)
class Gallery:
    """Unit-length `points`, their ballots, and the views of the virtual ones, which come last."""

    points: Array
    ballots: sparse.csr_array
    virtual_views: Indices

    @classmethod
    def of(cls, points: Array, labels: Indices, views: Indices, n_real: int) -> "Gallery":
        """Thin the fullest class × view cells of the shuffled points, keeping each cell's weight.

        A real cell weighs its number of samples, and a virtual one as its class's mean real cell.
        """
        _, first, cells = np.unique(views * (labels.max() + 1) + labels, True, True)
        weights, real, classes = np.bincount(cells).astype(float), first < n_real, labels[first]
        typical = np.bincount(classes[real], weights[real]) / np.bincount(classes[real])
        weights[~real] = typical[classes[~real]]
        by_rank = np.argsort(rank_within(cells), kind="stable")
        kept = np.sort(by_rank[: max(_LARGEST_GALLERY, len(first))])
        shares = (weights / np.bincount(cells[kept]))[cells[kept]]
        ballots = ballots_of(labels[kept], shares, len(typical))
        return cls(points[kept], ballots, views[kept[kept >= n_real]])

    def distances(self, points: Array, view_shares: Array, discount: float) -> Array:
        """Cosine distances from the gallery (rows) to the points (columns).

        A virtual sample misses its mark by more than a real one, so its distance is cut by
        `discount` times the probability that the point is in its view.
        """
        distances = np.maximum(1 - self.points @ points.T, 0)
        n_real = len(self.points) - len(self.virtual_views)
        distances[n_real:] *= 1 - discount * view_shares.T[self.virtual_views]
        return distances


def rank_within(groups: Indices) -> Indices:
    """How many earlier samples share each sample's group."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
