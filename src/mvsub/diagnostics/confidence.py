"""How sure a method is of each sample's class or cluster, from 0 to 1."""

import numpy as np
from sklearn.metrics import pairwise_distances_chunked

from mvsub.numerics.arrays import Array, Indices

# Far below any distance between different samples, and safe to divide by.
_TOUCHING = 1e-300


def lead_share(scores: Array) -> Array:
    """The best score's share of the best two, from 0.5 for a tie; 0 if no score is positive."""
    second, first = np.maximum(np.partition(scores, -2, axis=1)[:, -2:], 0).T
    return np.divide(first, first + second, out=np.zeros(len(scores)), where=first > 0)


def nearness(queries: Array, gallery: Array, labels: Indices) -> Array:
    """A nearest-neighbour rule's class scores: 1/d² of each class's nearest sample, up to 1."""
    order = np.argsort(labels, kind="stable")
    starts = np.unique(labels[order], return_index=True)[1]
    chunks = pairwise_distances_chunked(
        queries,
        gallery[order],
        reduce_func=lambda distances, _: np.minimum.reduceat(distances, starts, axis=1),
        working_memory=64,
    )
    squares = np.vstack(list(chunks)).astype(np.float64) ** 2 + _TOUCHING
    return squares.min(axis=1, keepdims=True) / squares
