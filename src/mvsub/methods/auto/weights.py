"""View weights: a view counts as far as its neighbours are also alike in the other views."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from sklearn.utils.extmath import row_norms

from mvsub.methods.auto.fusion import evenly_spread, onto_sphere
from mvsub.methods.auto.reduction import Reduction
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix
from mvsub.numerics.graphs import nearest_neighbours, neighbour_graph
from mvsub.numerics.products import gram
from mvsub.views.views import Views

_PROBES = 1000
_NEIGHBOURS = 10
_STANDARD_ERRORS = 3
# Agreement within a view settles what the other views cannot: which of two is the noise.
_OWN_SHARE = 0.2
# A sample may have no other view than a poor one.
LEAST_WEIGHT = 0.01
_ROUNDING = 1e-13
# Views whose inner products correlate this well are one view, given twice.
_SAME_ABOVE = 0.98


def agreement(neighbours: Indices, X: Matrix) -> float:
    """The correlation in X between samples and their neighbours, less three standard errors.

    It is 0 if the neighbours were found in data that are independent of X.
    """
    n, k = neighbours.shape
    mean = X.mean(axis=0)
    variance = row_norms(X, squared=True).mean() - mean @ mean
    if variance <= _ROUNDING * (mean @ mean):
        return 0.0
    averaging = neighbour_graph(np.full((n, k), 1 / k), neighbours)
    # The neighbours' mean of a sparse X would hold k times its entries.
    pairs = X * (averaging @ X) if isinstance(X, np.ndarray) else averaging * gram(X)
    # (xᵢ − mean)·(yᵢ − mean) for the neighbours' mean yᵢ, expanded so that X stays sparse.
    along = X @ mean
    products = (pairs.sum(axis=1) - along - averaging @ along + mean @ mean) / variance
    return max(products.mean() - _STANDARD_ERRORS * products.std() / np.sqrt(n), 0.0)


def view_weights(views: Views, reductions: Sequence[Reduction], scores: Sequence[Array]) -> Array:
    """Each view's mean agreement with the others, plus a little of its own; the largest is 1.

    Copies of a view do not vouch for each other, and share one weight.
    """
    merits, same = np.zeros(len(scores)), copies(scores, views.present)
    for view, (X, T) in enumerate(zip(views.matrices, scores, strict=True)):
        if T.shape[1] and (rows := np.flatnonzero(views.present[:, view])).size > 1:
            probes = reductions[view].scaling.apply(X[rows[evenly_spread(T[rows], _PROBES)]])
            merits[view] = _OWN_SHARE * _own_agreement(probes)
            merits[view] += _agreement_with_others(view, scores, views.present, same[view])
    merits = (merits if merits.any() else 1) / same.sum(axis=1)
    return np.maximum(merits / merits.max(), LEAST_WEIGHT)


def copies(scores: Sequence[Array], present: Mask) -> Mask:
    """Which pairs of views are the same, by their RV coefficient on the samples that have both."""
    same = np.eye(len(scores), dtype=bool)
    for u, v in combinations(range(len(scores)), 2):
        rows = present[:, u] & present[:, v]
        if rows.sum() > _NEIGHBOURS:
            A, B = scores[u][rows], scores[v][rows]
            most = np.linalg.norm(A.T @ A) * np.linalg.norm(B.T @ B)
            same[u, v] = same[v, u] = np.linalg.norm(A.T @ B) ** 2 > _SAME_ABOVE * most
    return same


def _own_agreement(X: Matrix) -> float:
    """How far neighbours by a view's even features are alike in its odd ones."""
    return agreement(_neighbours(X[:, ::2]), X[:, 1::2]) if X.shape[1] > 1 else 0.0


def _agreement_with_others(view: int, scores: Sequence[Array], present: Mask, same: Mask) -> float:
    found = []
    searched: dict[bytes, tuple[Indices, Indices]] = {}
    for other, target in enumerate(scores):
        rows = np.flatnonzero(present[:, view] & present[:, other])
        if same[other] or not target.shape[1] or len(rows) <= _NEIGHBOURS:
            continue
        # Complete views share their rows, and so one search.
        if (key := rows.tobytes()) not in searched:
            chosen = rows[evenly_spread(scores[view][rows], _PROBES)]
            searched[key] = chosen, _neighbours(onto_sphere(scores[view][chosen]))
        probes, neighbours = searched[key]
        found.append(agreement(neighbours, target[probes]))
    return float(np.mean(found)) if found else 0.0


def _neighbours(X: Matrix) -> Indices:
    return nearest_neighbours(X, int(np.clip(X.shape[0] // 10, 1, _NEIGHBOURS)))[1]
