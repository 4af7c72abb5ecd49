"""Whether the clusters come back when the method is fitted again on part of the samples."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.utils import check_random_state
from sklearn.utils.random import sample_without_replacement

from mvsub.numerics.arrays import Array, Indices
from mvsub.views.multi_view import MultiView

REFITS = 10
_SHARE = 0.8
_MOST_SAMPLES, _MOST_PER_CLUSTER = 5000, 50


@dataclass(frozen=True)
class Stability:
    """How refits on subsamples agree with the whole fit, on the samples that they share.

    Attributes:
        clusters: The clusters of the whole fit, ascending.
        jaccard: For each, its overlap with the refit's cluster that is most like it, from 0 to 1,
            averaged over the refits. It is NaN for a cluster that no subsample met.
        ari: Each refit's adjusted Rand index with the whole fit.
        n_samples: The size of a subsample.
    """

    clusters: Indices
    jaccard: Array
    ari: Array
    n_samples: int


def cluster_stability(
    clusterer: Any,
    Xs: Any,
    present: Any = None,
    *,
    refits: int = REFITS,
    random_state: int | np.random.RandomState | None = 0,
) -> Stability:
    """Refit a fitted clusterer on 80% of its samples, with the same number of clusters.

    Xs and `present` are those of its fit. A subsample has at most 5,000 samples, or 50 a cluster.

    Examples:
        >>> from sklearn.datasets import make_blobs
        >>> import mvsub
        >>> X, _ = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> Xs = [X[:, :12], X[:, 12:]]
        >>> model = mvsub.ConcatKMeans(n_clusters=3, random_state=0).fit(Xs)
        >>> mvsub.cluster_stability(model, Xs, refits=2).jaccard.tolist()
        [1.0, 1.0, 1.0]
    """
    if not hasattr(clusterer, "labels_"):
        raise ValueError(f"{type(clusterer).__name__} has no labels_. Give a fitted clusterer.")
    data = Xs if isinstance(Xs, MultiView) else MultiView(Xs, present)
    if len(data) != len(clusterer.labels_):
        raise ValueError(
            f"The clusterer was fitted on {len(clusterer.labels_)} samples, but Xs has "
            f"{len(data)}. Give the data of its fit."
        )
    hidden = np.asarray(present) if data is Xs and present is not None else None

    def refit(rows: Indices) -> Indices:
        gaps = {} if hidden is None else {"present": hidden[rows]}
        return with_same_count(clusterer).fit(data[rows], **gaps).labels_

    return stability(clusterer.labels_, refit, refits, random_state)


def with_same_count(clusterer: Any) -> Any:
    """An unfitted copy that does not choose the number of clusters anew."""
    chosen = getattr(clusterer, "n_clusters_", None)
    return clone(clusterer).set_params(**({"n_clusters": chosen} if chosen else {}))


def stability(
    labels: Indices,
    refit: Callable[[Indices], Indices],
    refits: int,
    random_state: int | np.random.RandomState | None,
) -> Stability:
    """Compare `labels` with the clusters that `refit` finds among the rows that it is given."""
    if refits < 1:
        raise ValueError(f"refits must be at least 1, but is {refits}.")
    clusters, codes = np.unique(labels, return_inverse=True)
    size = min(round(_SHARE * len(codes)), max(_MOST_SAMPLES, _MOST_PER_CLUSTER * len(clusters)))
    rng = check_random_state(random_state)
    overlaps, ari = np.ma.masked_all((refits, len(clusters))), np.empty(refits)
    for index in range(refits):
        rows = np.sort(sample_without_replacement(len(codes), size, random_state=rng))
        # The whole fit has given them already.
        with warnings.catch_warnings(action="ignore"):
            found = refit(rows)
        shared = contingency_matrix(codes[rows], found)
        unions = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        overlaps[index, np.unique(codes[rows])] = (shared / unions).max(axis=1)
        ari[index] = adjusted_rand_score(codes[rows], found)
    return Stability(clusters, overlaps.mean(axis=0).filled(np.nan), ari, size)
