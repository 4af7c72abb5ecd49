"""View weights: a view counts as far as its neighbours are alike in other views and in class."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from sklearn.utils.extmath import row_norms

from mvsub.methods.auto.fusion import evenly_spread, lift, onto_sphere
from mvsub.methods.auto.metrics import whitening
from mvsub.methods.auto.reduction import Reduction, Scores
from mvsub.methods.auto.spectrum import cloud_cost, cut_cost
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix
from mvsub.numerics.graphs import nearest_neighbours, neighbour_graph
from mvsub.numerics.products import gram
from mvsub.views.labels import UNLABELLED
from mvsub.views.views import Views

_PROBES = 400
_NEIGHBOURS = 10
_STANDARD_ERRORS = 3
# Agreement within a view settles what the other views cannot: which of two is the noise.
_OWN_SHARE = 0.2
# Added to each merit, so that differences within the sampling error decide nothing.
_DOUBT = 0.002
# No weight is 0, since some samples have only this view.
LEAST_WEIGHT = 0.01
_ROUNDING = 1e-13
# Views whose inner products correlate this well are one view, given twice.
_SAME_ABOVE = 0.98
# Beside the labels' evidence for a view, which is at most 1.
_UNLABELLED_SHARE = 0.05
# Views that cost `_DEARER` times as much to cut as a clear one have at most this weight together.
_UNCLEAR_SHARE = 0.25
# A view's groups are clear if they are so many times cheaper to cut than a Gaussian cloud.
_CLEAR = 2.5
_DEARER = 1.5
# A clear view needs this share of the best view's support. A fainter agreement is no support.
_LEAST_SUPPORT, _FAINT = 0.25, 0.15
_MOST_GROUPS = 200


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


def view_weights(
    views: Views,
    reductions: Sequence[Reduction],
    scores: Scores,
    n_groups: int,
    labels: Indices | None = None,
) -> Array:
    """Each view's mean agreement with the others, plus a little of its own; the largest is 1.

    Labels, where they can tell the views apart, outweigh that. Copies of a view do not vouch for
    each other, and share one weight.
    """
    blocks, present = scores.blocks, scores.present
    usable = np.flatnonzero(present.sum(axis=0) > 1)
    if len(usable) < 2:
        return np.ones(len(blocks))
    same, whitened = copies(blocks, present), {}
    own, support = np.zeros((2, len(blocks)))
    for view in usable.tolist():
        rows = np.flatnonzero(present[:, view])
        T = blocks[view][rows]
        probes = reductions[view].scaled(views.matrices[view][rows[evenly_spread(T, _PROBES)]])
        own[view] = _own_agreement(probes)
        support[view] = _agreement_with_others(view, blocks, present, same[view])
        whitened[view] = T @ whitening(T, n_groups)
    merits = support + _OWN_SHARE * own + _DOUBT
    support[support < _FAINT] = 0
    if labels is not None:
        by_labels = np.zeros(len(blocks))
        for view, Z in whitened.items():
            by_labels[view] = label_agreement(Z, labels[present[:, view]]) ** 2
        merits = by_labels + _UNLABELLED_SHARE * merits / merits.max()
        support = by_labels if by_labels.any() else support
    weights = merits / same.sum(axis=1)
    if n_groups <= _MOST_GROUPS:
        is_unclear = _outshone(list(whitened.values()), support[usable], n_groups)
        if is_unclear.any():
            unclear, clear = usable[is_unclear], usable[~is_unclear]
            allowed = weights[clear].sum() * _UNCLEAR_SHARE / (1 - _UNCLEAR_SHARE)
            weights[unclear] *= min(allowed / weights[unclear].sum(), 1)
    return np.maximum(weights / weights.max(), LEAST_WEIGHT)


def label_agreement(Z: Array, labels: Indices) -> float:
    """Cohen's κ between each label and the nearest other, less two standard errors."""
    known = np.flatnonzero(labels != UNLABELLED)
    known = known[evenly_spread(Z[known], _PROBES)]
    classes, sizes = labels[known], np.bincount(labels[known])
    # A class's only label has no neighbour that could agree.
    judged = sizes[classes] > 1
    if not judged.any() or sizes.max() == len(known):
        return 0.0
    nearest = nearest_neighbours(onto_sphere(Z[known], lift(Z)), 1)[1][:, 0]
    hits = np.mean((classes[nearest] == classes)[judged])
    chance = np.mean((sizes[classes[judged]] - 1) / (len(known) - 1))
    error = np.sqrt(chance * (1 - chance) / judged.sum())
    return float(max(hits - chance - 2 * error, 0) / (1 - chance))


def _outshone(spaces: list[Array], support: Array, n_groups: int) -> Mask:
    """The views whose groups are far less clear than those of a view that shows them apart.

    Weak views agree with each other, and would outvote the strong one. A view that neither the
    others nor the labels support sets no standard: its groups may be beside the point. Nor does
    one with fewer axes than there are groups, which is easy to cut anywhere.
    """
    costs = np.array([cut_cost(Z, n_groups) for Z in spaces])
    for view in np.argsort(costs):
        Z, is_unclear = spaces[view], costs > _DEARER * costs[view]
        may_lead = support[view] > _LEAST_SUPPORT * support.max() and Z.shape[1] >= n_groups
        if may_lead and is_unclear.any() and cloud_cost(Z, n_groups) > _CLEAR * costs[view]:
            return is_unclear
    return np.zeros(len(spaces), dtype=bool)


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
