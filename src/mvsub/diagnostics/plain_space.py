"""Views on a common scale that no method has shaped, in which any method's result is judged.

It gives the report's map and the test for groups their coordinates. To a method that gives bare
labels it lends a confidence: a sample's place between the groups' centres.
"""

from collections.abc import Iterable, Sequence
from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from mvsub.diagnostics.sampling import some_rows
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense, one_hot
from mvsub.numerics.products import RowProducts, gram
from mvsub.numerics.scaling import FeatureScaling, feature_scaling, unit_rows, z_score
from mvsub.numerics.subspaces import leading_eigenpairs
from mvsub.views.kinds import Kind, reads_as_counts
from mvsub.views.views import Views

# A variance this far below the largest is rounding error.
_NEGLIGIBLE = 1e-9
_BATCH = 5000


def view_kernel(X: Matrix, kind: Kind | None) -> Array:
    """The centred inner products of z-scores, or of counts at unit length. Its trace is 1 or 0."""
    is_counts = reads_as_counts(X, kind)
    K = gram(unit_rows(sparse.csr_array(X)) if is_counts else z_score(dense(X)))
    size, means = np.trace(K), K.mean(axis=0)
    K += means.mean() - means - means[:, None]
    return K / np.trace(K) if np.trace(K) > _NEGLIGIBLE * size else np.zeros_like(K)


def principal_scores(kernels: Iterable[Array], count: int) -> Array:
    """The samples on up to `count` principal axes of these views side by side."""
    values, vectors = leading_eigenpairs(np.sum(list(kernels), axis=0), count)
    varies = values > _NEGLIGIBLE * max(values[0], 0)
    return vectors[:, varies] * np.sqrt(values[varies])


class Centres(TypedDict):
    """The groups' centres in one view. It is plain, to be saved.

    Attributes:
        mean, factor: Give features a total variance of 1. Counts get unit length, and have none.
        points: A row for each group, after that scaling.
        known: Whether any of the group's samples has the view.
    """

    mean: Array
    factor: Array
    points: Matrix
    known: Mask


def group_centres(views: Views, groups: Indices) -> list[Centres]:
    """The centres in each view, for groups numbered from 0."""
    parts = zip(views.matrices, views.present.T, views.kinds, strict=True)
    return [_in_view(X, rows, kind, groups) for X, rows, kind in parts]


def centrality(centres: Sequence[Centres], views: Views, groups: Indices) -> Array:
    """Each sample's place on the line from a rival group's centre (0) to its own group's (1).

    The rival is the one that gives the least, and the views that the sample has are summed.
    """
    found = np.empty(len(groups))
    products = [(RowProducts(view["points"]), gram(view["points"])) for view in centres]
    for batch in gen_batches(len(groups), _BATCH):
        own = groups[batch]
        along, lengths = np.zeros((2, len(own), len(centres[0]["known"])))
        parts = zip(centres, products, views.matrices, views.present[batch].T, strict=True)
        for view, (with_centres, G), X, rows in parts:
            rows = np.flatnonzero(rows & view["known"][own])
            if rows.size:
                P, mine = with_centres(_scaled(X[batch][rows], view)), own[rows]
                # (x − b)·(a − b) and ‖a − b‖², for the own centre a and each rival b.
                to_own, rival = P[np.arange(len(P)), mine, None], np.diag(G) - G[mine]
                along[rows] += view["known"] * (to_own - P + rival)
                lengths[rows] += view["known"] * (np.diag(G)[mine, None] - G[mine] + rival)
        places = np.divide(along, lengths, out=np.ones_like(along), where=lengths > 1e-12)
        found[batch] = places.min(axis=1).clip(0, 1)
    return found


def _in_view(X: Matrix, present: Mask, kind: Kind, groups: Indices) -> Centres:
    n_groups, sample = groups.max() + 1, X[some_rows(present, _BATCH)]
    sizes = np.bincount(groups[present], minlength=n_groups)
    view = Centres(mean=np.empty(0), factor=np.empty(0), points=np.empty(0), known=sizes > 0)
    if not reads_as_counts(sample, kind):
        scaling = feature_scaling(dense(sample))
        view["mean"], view["factor"] = scaling.mean, scaling.factor / np.sqrt(X.shape[1])
    rows, shares = np.flatnonzero(present), 1 / np.maximum(sizes, 1)
    first, *others = (
        sparse.csr_array(shares[:, None] * one_hot(groups[rows[batch]], n_groups).T)
        @ _scaled(X[rows[batch]], view)
        for batch in gen_batches(len(rows), _BATCH)
    )
    view["points"] = sum(others, first)
    return view


def _scaled(X: Matrix, view: Centres) -> Matrix:
    if view["mean"].size:
        return FeatureScaling(view["mean"], view["factor"]).apply(dense(X))
    return unit_rows(sparse.csr_array(X, dtype=np.float64))
