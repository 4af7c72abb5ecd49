"""All views in one space: reduced, completed, weighted and joined."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg, sparse

from mvsub.methods.auto.batches import for_each_batch
from mvsub.methods.auto.cells import Fences, fit_fences
from mvsub.methods.auto.pairs import fit_pair_checks, unaligned_pairs, wrong_pairs
from mvsub.methods.auto.reduction import Recipe, Reduction, Scores, fit_reduction, principal_axes
from mvsub.methods.auto.smoothing import Smoothing, as_links, homophily
from mvsub.methods.auto.weights import LEAST_WEIGHT, view_weights
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, Sparse
from mvsub.views.kinds import erase, reads_as_counts
from mvsub.views.views import Views

# Each view's scores have a total variance of 1.
_RIDGE = 0.03
# Two links apart, content correlates more than this in citation graphs, where smoothing pays.
_FULL_HOMOPHILY = 0.15
# Beside 1 for the other views, whose content a smoothed graph holds as well.
_GRAPH_WEIGHT = 3


@dataclass(frozen=True)
class Projection:
    """The map from views to their scores, and on to the joint principal axes.

    `covariance` is that of the views' scores side by side, or None to leave a missing view at
    its mean. The view weights are part of `axes`. A graph with a smoothing has an empty reduction.
    """

    reductions: list[Reduction]
    covariance: Array | None
    axes: Array
    smoothings: tuple[Smoothing | None, ...] = ()

    def apply(self, views: Views) -> Array:
        return self.joint(self.scores(views))

    def scores(self, views: Views) -> Scores:
        content = content_scores(views, self.reductions)
        blocks, present = list(content.blocks), content.present.copy()
        for view, smoothing in enumerate(self.smoothings):
            if smoothing is not None:
                blocks[view], present[:, view] = smoothing.apply(views.matrices[view], content)
        return Scores(blocks, present, content.residuals)

    def joint(self, scores: Scores) -> Array:
        return join(scores.blocks, scores.present, self.covariance) @ self.axes

    def wild_cells(self, views: Views) -> list[Sparse]:
        """For each view, a mask of the cells that its fences replace."""
        masks = []
        for view, reduction in enumerate(self.reductions):
            X, present = views.matrices[view], views.present[:, view]
            rows = columns = np.empty(0, dtype=int)
            if reduction.fences is not None:
                rows, columns = reduction.fences.wild(X)
            cells = rows[present[rows]].astype(np.int32), columns[present[rows]]
            if X.shape[1] <= np.iinfo(np.int32).max:  # Row pointers are most of a mask's memory.
                cells = cells[0], cells[1].astype(np.int32)
            masks.append(sparse.csr_array((np.ones(len(cells[0]), bool), cells), shape=X.shape))
        return masks


def content_scores(views: Views, reductions: list[Reduction]) -> Scores:
    """Each view's own scores. A view that has none, such as a smoothed graph, is absent."""
    blocks: list[Array] = [np.zeros((views.n_samples, len(each.offset))) for each in reductions]
    present = views.present & np.array([T.shape[1] > 0 for T in blocks])
    residuals = np.zeros(present.shape)
    for view, (reduction, X) in enumerate(zip(reductions, views.matrices, strict=True)):
        if (rows := present[:, view]).all():
            blocks[view], residuals[:, view] = reduction.apply(X)
        elif rows.any():
            blocks[view][rows], residuals[rows, view] = reduction.apply(X[rows])
    return Scores(blocks, present, residuals)


def join(scores: list[Array], present: Mask, covariance: Array | None) -> Array:
    """The scores side by side, the missing ones m regressed on the observed ones o.

    t_m = t_o·(C_oo + ρI)⁻¹·C_om, with one solve for each pattern of missing views.
    """
    T = np.hstack(scores)
    if covariance is None or present.all():
        return T
    widths = [block.shape[1] for block in scores]
    patterns, pattern_of = np.unique(present, axis=0, return_inverse=True)
    for index, pattern in enumerate(patterns):
        seen, rows = np.repeat(pattern, widths), pattern_of.ravel() == index
        if seen.any() and not seen.all():
            gram = covariance[np.ix_(seen, seen)] + _RIDGE * np.eye(seen.sum())
            slopes = linalg.solve(gram, covariance[np.ix_(seen, ~seen)], assume_a="pos")
            T[np.ix_(rows, ~seen)] = T[np.ix_(rows, seen)] @ slopes
    return T


@dataclass(frozen=True)
class FittedProjection:
    """A projection, with what its fit learned of the samples.

    Attributes:
        weights: Of the views. They sum to 1.
        views: As the projection reads them: wrong pairs are absent, and links are mutual.
        scores: Of the rows that it was fitted on.
    """

    projection: Projection
    weights: Array
    views: Views
    scores: Scores


def fit_projection(
    views: Views, rows: Indices, recipe: Recipe, labels: Indices | None = None
) -> FittedProjection:
    """Fit the map on the samples `rows`, of which any `labels` help to weigh the views."""
    labels = None if labels is None else labels[rows]
    # A row shows its view's axes even if it is another sample's.
    sample = views.rows(rows)
    if views.aligned is not None:
        views = _without(views, unaligned_pairs(views.present, views.aligned))
    graphs = _graphs(views) if recipe.smooth_graphs else {}
    reductions = _reductions(sample, recipe, skipped=set(graphs))
    if graphs:
        content = content_scores(views, reductions)
        for view in [view for view, links in graphs.items() if not homophily(links, content, 1)]:
            # The links may still hold groups that the content does not show.
            reductions[view] = _reduction(sample, view, recipe)
            del graphs[view]

    sample = replace(sample, present=views.present[rows])
    scores = content_scores(sample, reductions)
    weights = _content_weights(sample, reductions, scores, recipe, labels)
    if recipe.distrust and views.aligned is None:
        wrong = _wrong_pairs(views, reductions, scores, rows, weights, recipe)
        if wrong.any():
            views, scores = _without(views, wrong), scores.without(wrong[rows])
            weights = _content_weights(sample, reductions, scores, recipe, labels)

    projection = Projection(reductions, None, np.empty((0, 0)), (None,) * len(reductions))
    if graphs:
        content, gains = content_scores(views, reductions), np.sqrt(weights)
        smoothings, matrices = list(projection.smoothings), list(views.matrices)
        for view, links in graphs.items():
            smoothings[view] = Smoothing.fit(links, content, gains, recipe.rank)
            matrices[view] = links
        views = replace(views, matrices=matrices)
        weights[list(graphs)] = (
            _graph_weights(graphs.values(), content) if recipe.weigh_views else weights.max()
        )
        weights /= weights.sum()
        projection = replace(projection, smoothings=tuple(smoothings))
        scores = projection.scores(views.rows(rows))
    return FittedProjection(_joined(projection, scores, weights, recipe), weights, views, scores)


def _joined(projection: Projection, scores: Scores, weights: Array, recipe: Recipe) -> Projection:
    """The projection with its joint axes."""
    covariance = np.atleast_2d(np.cov(np.hstack(scores.blocks).T)) if recipe.fill_views else None
    gains = np.repeat(np.sqrt(weights), scores.widths)
    joined = join(scores.blocks, scores.present, covariance) * gains
    axes = gains[:, None] * principal_axes(joined, recipe.rank)[1]
    return replace(projection, covariance=covariance, axes=axes)


def _graphs(views: Views) -> dict[int, Sparse]:
    kinds = enumerate(views.kinds)
    found = {view: as_links(views.matrices[view]) for view, kind in kinds if kind == "graph"}
    return {view: links for view, links in found.items() if links is not None}


def _reductions(views: Views, recipe: Recipe, skipped: set[int]) -> list[Reduction]:
    """Graphs get no fences, since a strong link is no error."""
    fenced = [view for view, kind in enumerate(views.kinds) if recipe.distrust and kind != "graph"]
    fences: dict[int, Fences] = {}
    if fenced:
        found = fit_fences(
            [_present_rows(views, view) for view in fenced],
            [np.flatnonzero(views.present[:, view]) for view in fenced],
            [views.kinds[view] == "counts" for view in fenced],
        )
        fences = dict(zip(fenced, found, strict=True))
    return [
        Reduction.of_nothing()
        if view in skipped
        else _reduction(views, view, recipe, fences.get(view))
        for view in range(len(views.matrices))
    ]


def _reduction(views: Views, view: int, recipe: Recipe, fences: Fences | None = None) -> Reduction:
    X = _present_rows(views, view)
    X = X if fences is None else fences.apply(X)
    is_text = recipe.detect_text and reads_as_counts(X, views.kinds[view])
    return replace(fit_reduction(X, recipe, is_text=is_text), fences=fences)


def _present_rows(views: Views, view: int) -> Matrix:
    X, present = views.matrices[view], views.present[:, view]
    return (X if present.all() else X[present]).astype(np.float64, copy=False)


def _without(views: Views, absent: Mask) -> Views:
    """The views with these rows absent. A graph loses their links."""
    matrices = [
        erase(X, rows, rows) if kind == "graph" else X
        for X, kind, rows in zip(views.matrices, views.kinds, absent.T, strict=True)
    ]
    return replace(views, matrices=matrices, present=views.present & ~absent)


def _wrong_pairs(
    views: Views,
    reductions: list[Reduction],
    scores: Scores,
    rows: Indices,
    weights: Array,
    recipe: Recipe,
) -> Mask:
    """Of all samples, by checks that are fitted to the `scores` of the samples `rows`."""
    checks = fit_pair_checks(scores, rows, weights, recipe.n_groups)
    wrong, numbers = np.zeros_like(views.present), np.arange(views.n_samples)

    def judge(batch: slice) -> None:
        wrong[batch] = wrong_pairs(
            checks, content_scores(views.rows(batch), reductions), numbers[batch]
        )

    if checks:
        for_each_batch(judge, views.n_samples)
    return wrong


def _content_weights(
    views: Views,
    reductions: list[Reduction],
    scores: Scores,
    recipe: Recipe,
    labels: Indices | None,
) -> Array:
    """They sum to 1, and are 0 for a view with no scores."""
    weights = scores.present.any(axis=0).astype(np.float64)
    if not weights.any():
        raise ValueError("No view tells the samples apart: all are constant. Check the data.")
    if recipe.weigh_views:
        weights *= view_weights(views, reductions, scores, recipe.n_groups, labels)
    return weights / weights.sum()


def _graph_weights(graphs: Iterable[Sparse], content: Scores) -> Array:
    """Graphs share a weight by how alike linked samples are, and earn it by how far that lasts."""
    near, far = np.transpose([[homophily(A, content, 1), homophily(A, content, 2)] for A in graphs])
    earned = np.minimum(far / _FULL_HOMOPHILY, 1) * near**2 / (near @ near)
    return np.maximum(_GRAPH_WEIGHT * earned, LEAST_WEIGHT)
