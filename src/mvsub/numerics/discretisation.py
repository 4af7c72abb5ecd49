"""Clusters from a spectral embedding without k-means. Samples are rows."""

import numpy as np
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Array, Indices, one_hot
from mvsub.numerics.subspaces import polar


def rotation_labels(embedding: Array, max_iter: int = 20) -> Indices:
    """Yu and Shi's discretisation: the one-hot Y nearest to a rotation UT of the unit rows U.

    Alternates Y = argmax of UT and T = polar(UᵀY). Unlike scikit-learn's, it has SNFtool's fixed
    start: the middle row, then each time the row most nearly orthogonal to those chosen.
    """
    U = normalize(embedding)
    n, k = U.shape
    chosen, overlap = [max(round(n / 2) - 1, 0)], np.zeros(n)
    for _ in range(k - 1):
        overlap += np.abs(U @ U[chosen[-1]])
        chosen.append(int(overlap.argmin()))
    labels = (U @ U[chosen].T).argmax(axis=1)
    for _ in range(max_iter - 1):
        previous, labels = labels, (U @ polar(U.T @ one_hot(labels, k))).argmax(axis=1)
        if np.array_equal(labels, previous):
            break
    return labels
