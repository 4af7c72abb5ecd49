"""An order of the samples that does not depend on the order they came in."""

import numpy as np

from mvsub.numerics.arrays import Array, Indices


def sort_by_view(X: Array, labels: Indices, views: Indices) -> tuple[Array, Indices, Indices]:
    """The samples sorted by view, then by their features, then by label.

    A solver that amplifies rounding errors, or draws a random start for each sample, then gives
    the same result however the samples were shuffled.
    """
    _, rank = np.unique(X, axis=0, return_inverse=True)
    order = np.lexsort((labels, rank.ravel(), views))
    return X[order], labels[order], views[order]


def split_by_view(X: Array, views: Indices) -> list[Array]:
    """One matrix per view, with samples as columns."""
    return [np.ascontiguousarray(X[views == view].T) for view in np.unique(views)]


def view_columns(Xs: list[Array]) -> list[slice]:
    """The columns that each view takes up in [X₁, …, X_V]."""
    ends = np.cumsum([X_v.shape[1] for X_v in Xs])
    return [slice(end - X_v.shape[1], end) for X_v, end in zip(Xs, ends, strict=True)]
