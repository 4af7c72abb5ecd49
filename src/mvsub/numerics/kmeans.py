"""k-means with restarts whose cost does not grow with the data. Samples are rows."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.utils.random import sample_without_replacement

from mvsub.numerics.arrays import Array, Matrix, dense
from mvsub.numerics.row_space import row_space_coordinates

_FEWEST_COMPARED, _COMPARED_PER_CLUSTER = 5000, 50


def narrowed(X: Matrix) -> Matrix:
    """Samples with the same inner products, in at most n columns if X is dense."""
    if isinstance(X, np.ndarray) and X.shape[1] > 2 * len(X):
        return np.ascontiguousarray(row_space_coordinates(X).T)
    return X


def random_partition_means(X: Matrix, k: int, random_state: np.random.RandomState) -> Array:
    """The means of k equal random groups: a start that no outlier can capture."""
    n = X.shape[0]
    groups = random_state.permutation(n) % k
    return dense(sparse.csr_array((1 / np.bincount(groups)[groups], (groups, np.arange(n)))) @ X)


def best_kmeans(X: Matrix, k: int, rng: np.random.RandomState, **options: Any) -> KMeans:
    """scikit-learn's `KMeans`, fitted. On large data its restarts compete on a random subset.

    The winner then goes on with all samples.
    """
    n, compared = X.shape[0], max(_FEWEST_COMPARED, _COMPARED_PER_CLUSTER * k)
    kmeans = KMeans(k, random_state=rng, **options)
    if n > compared:
        kmeans.fit(X[sample_without_replacement(n, compared, random_state=rng)])
        kmeans.set_params(init=kmeans.cluster_centers_, n_init=1)
    return kmeans.fit(X)
