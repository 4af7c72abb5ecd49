"""Groups of correlated features. In an image they are patches, found without knowing its shape."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Array, Indices

_CORE_SIZE = 10
_SURROUND_SIZE = 30
_SAMPLES = 500


@dataclass(frozen=True)
class Patch:
    """Each feature is in one patch's `core`. `context` is the core, then the features around it."""

    core: Indices
    context: Indices


def find_patches(X: Array, rng: np.random.RandomState) -> list[Patch]:
    """Cluster the features of the shuffled samples X by their correlation."""
    profiles = normalize((X[:_SAMPLES] - X[:_SAMPLES].mean(axis=0)).T)
    count = -(-len(profiles) // _CORE_SIZE)
    kmeans = KMeans(count, init="random", n_init=1, max_iter=5, random_state=rng)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        owners = kmeans.fit_predict(profiles)  # Equal features merely leave fewer patches.
    patches = []
    for index, closeness in enumerate(kmeans.cluster_centers_ @ profiles.T):
        members = np.flatnonzero(owners == index)
        if not members.size:
            continue
        ranked = np.argsort(-closeness, kind="stable")
        # Constant features all land in one cluster, whose regression would be needlessly large.
        for core in np.array_split(members, -(-len(members) // (4 * _CORE_SIZE))):
            around = ranked[: len(core) + _SURROUND_SIZE]
            around = around[~np.isin(around, core)][:_SURROUND_SIZE]
            patches.append(Patch(core, np.concatenate([core, around])))
    return patches


def closest_features(X: Array, patches: list[Patch]) -> Indices:
    """For each feature, the other one in its patch that differs least from it."""
    closest = np.arange(X.shape[1])
    for patch in patches:
        values = X[:_SAMPLES, patch.context]
        gram = values.T @ values
        distances = gram.diagonal() - 2 * gram[: len(patch.core)]
        np.fill_diagonal(distances, np.inf)
        closest[patch.core] = patch.context[distances.argmin(axis=1)]
    return closest


def ridge_gram(rows: Array, share: float) -> Array:
    """rows·rowsᵀ plus `share` of its mean eigenvalue on the diagonal; never singular."""
    gram = rows @ rows.T
    gram[np.diag_indices_from(gram)] += share * gram.diagonal().mean() + 1e-12
    return gram
