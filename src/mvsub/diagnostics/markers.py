"""The features that set each group apart from the other samples."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mvsub.diagnostics.sampling import some_rows
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense, one_hot
from mvsub.numerics.products import stored_columns, take_columns
from mvsub.numerics.scaling import z_score

_MOST_SAMPLES = 20_000
# Of a feature's whole variance. It keeps the effect finite where a feature separates perfectly.
_LEAST_VARIANCE = 0.01
_ROUNDING = 1e-12


class Contrast(NamedTuple):
    """`effect` is Cohen's d: the difference of the two means, in pooled standard deviations."""

    group: int
    feature: int
    effect: float
    inside: float
    outside: float


def markers(X: Matrix, present: Mask, groups: Indices, count: int) -> Iterator[Contrast]:
    """Each group's `count` strongest features in one view, strongest first."""
    rows = some_rows(present, _MOST_SAMPLES)
    X, groups, n = X[rows].astype(np.float64), groups[rows], len(rows)
    if sparse.issparse(X):
        X = take_columns(X, features := stored_columns(X)[0])
        origin = np.zeros(len(features))
    else:
        # Without this shift, the variance of a feature far from zero would be lost to rounding.
        features, origin = np.arange(X.shape[1]), X[0].copy()
        X -= origin
    mean, square = _mean(X), _mean(X * X)
    variance = square - mean**2
    varies = np.flatnonzero(variance > _ROUNDING * square)
    for group in np.unique(groups).tolist():
        if (share := np.mean(groups == group)) == 1:
            continue
        inside = _mean(X[groups == group])
        outside = (mean - share * inside) / (1 - share)
        gap = (inside - outside)[varies]
        within = (variance[varies] - share * (1 - share) * gap**2) * n / max(n - 2, 1)
        effects = gap / np.sqrt(np.maximum(within, _LEAST_VARIANCE * variance[varies]))
        for best in np.argsort(-np.abs(effects), kind="stable")[:count]:
            at = varies[best]
            means = inside[at] + origin[at], outside[at] + origin[at]
            yield Contrast(group, int(features[at]), float(effects[best]), *map(float, means))


def group_z_scores(X: Matrix, present: Mask, groups: Indices, features: Sequence[int]) -> Array:
    """(n_features, n_groups): each group's mean z-score; NaN for one that lacks the view."""
    rows = some_rows(present, _MOST_SAMPLES)
    scores = dense(z_score(dense(X[:, list(features)][rows]).astype(np.float64)))
    members = one_hot(groups[rows], groups.max() + 1)
    sizes = members.sum(axis=0)
    return scores.T @ members / np.where(sizes > 0, sizes, np.nan)


def _mean(X: Matrix) -> Array:
    return np.asarray(X.sum(axis=0)).ravel() / X.shape[0]
