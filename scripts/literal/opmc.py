"""OPMC from one start, with the factors C_v and W_v that cancel out in k-means."""

from collections.abc import Sequence

import numpy as np

from literal.operators import polar, zscore
from mvsub.numerics.arrays import Array, Indices


def opmc(views: Sequence[Array], labels: Indices, rng: np.random.Generator) -> Indices:
    """The clusters of dense (n, d_v) views once they stop changing, from the partition `labels`."""
    Xs, k = [zscore(X.T).T for X in views], labels.max() + 1
    C = [rng.random((k, k)) for _ in Xs]
    while True:
        Y, distances = np.eye(k)[labels], np.zeros((len(labels), k))
        for v, X in enumerate(Xs):
            W = polar(C[v].T @ Y.T @ X)
            C[v] = (Y.T @ X / Y.sum(axis=0)[:, None]) @ W.T
            distances += ((X[:, None] - C[v] @ W) ** 2).sum(axis=2)
        previous, labels = labels, distances.argmin(axis=1)
        if np.array_equal(labels, previous):
            return labels
