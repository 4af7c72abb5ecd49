"""A check that a subspace method has not missed plain, compact groups.

A self-representation gives every direction that it keeps about the same weight, however little
variance that direction has. If it keeps the noise around compact groups, the noise drowns them.
"""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.random_projection import SparseRandomProjection

from mvsub.numerics.arrays import Array, Indices, Matrix, dense

_SUSPICIOUS_RATIO = 2  # true subspaces, rightly found, reach about 1.6
_SKETCH_WIDTH = 64
_ROUNDING = 1e-12  # of a unit-length sample's squared distance to its centre


def warn_of_missed_groups(units: Sequence[Matrix], labels: Indices, name: str, cure: str) -> None:
    """Warn if k-means finds far tighter clusters than `labels` in views with unit-length rows."""
    X = np.hstack([_sketch(unit) for unit in units])
    groups = [X[labels == label] for label in np.unique(labels)]
    scatter = sum(len(group) * group.var(axis=0).sum() for group in groups)
    tightest = KMeans(len(groups), n_init=3, random_state=0).fit(X).inertia_
    if scatter > _SUSPICIOUS_RATIO * tightest + _ROUNDING * len(X):
        warnings.warn(
            f"{name}'s clusters have far more scatter than those that k-means finds. If the "
            f"classes are compact groups and not subspaces, {name} has missed them. {cure}, or "
            "use auto_cluster (AutoClusterer).",
            stacklevel=4,
        )


def _sketch(X: Matrix) -> Array:
    """X in few enough features to make k-means cheap, with about the same distances."""
    if X.shape[1] <= _SKETCH_WIDTH:
        return dense(X)
    return SparseRandomProjection(_SKETCH_WIDTH, dense_output=True, random_state=0).fit_transform(X)
