"""NEMO with dense graphs and a full eigendecomposition. Samples are columns."""

from collections.abc import Sequence

import numpy as np

from literal.operators import discretise, snf_kernel, sqdist, strongest, top, zscore
from mvsub.numerics.arrays import Array, Indices, Mask


def nemo(X: Sequence[Array], o: Mask, k: int) -> tuple[Array, Indices]:
    """The affinity and the clusters. `o[v, i]` says whether sample i has view v."""
    n = o.shape[1]
    total, shared = np.zeros((n, n)), np.zeros((n, n))
    for X_v, o_v in zip(X, o, strict=True):
        K = round(o_v.sum() / k)
        R = strongest(snf_kernel(sqdist(zscore(X_v[:, o_v])), K), K)
        total[np.ix_(o_v, o_v)] += R + R.T
        shared[np.ix_(o_v, o_v)] += 1
    A = total / np.where(shared > 0, shared, np.nan)
    A[shared == 0] = np.nanmean(A[np.tril_indices(n, -1)])
    root = np.diag(A.sum(axis=1) ** -0.5)
    return A, discretise(top(root @ A @ root, k))
