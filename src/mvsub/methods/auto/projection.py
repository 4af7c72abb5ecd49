"""All views in one space: reduced, completed, weighted and joined."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from mvsub.diagnostics.sampling import some_rows
from mvsub.methods.auto.reduction import (
    MOST_FITTED,
    Reduction,
    Scores,
    fit_reduction,
    principal_axes,
)
from mvsub.methods.auto.smoothing import Smoothing, as_links, homophily
from mvsub.methods.auto.weights import LEAST_WEIGHT, view_weights
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, Sparse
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
        content = Scores(view_scores(views, self.reductions), views.present)
        blocks, present = list(content.blocks), views.present.copy()
        for view, smoothing in enumerate(self.smoothings):
            if smoothing is not None:
                blocks[view], present[:, view] = smoothing.apply(views.matrices[view], content)
        return Scores(blocks, present & (np.array([T.shape[1] for T in blocks]) > 0))

    def joint(self, scores: Scores) -> Array:
        return join(scores.blocks, scores.present, self.covariance) @ self.axes


def view_scores(views: Views, reductions: list[Reduction]) -> list[Array]:
    """Each view's scores, with rows of zeros where it is missing."""
    blocks: list[Array] = [np.zeros((views.n_samples, len(each.offset))) for each in reductions]
    for T, reduction, X, rows in zip(
        blocks, reductions, views.matrices, views.present.T, strict=True
    ):
        if T.shape[1] and rows.any():
            T[rows] = reduction.apply(X if rows.all() else X[rows])
    return blocks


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
class Recipe:
    """How many axes to keep, and the switches that `AutoPaired` describes."""

    rank: int
    detect_text: bool
    root_skewed: bool
    denoise: bool
    smooth_graphs: bool
    weigh_views: bool
    fill_views: bool


def fit_projection(views: Views, rows: Indices, recipe: Recipe) -> tuple[Projection, Array, Views]:
    """The map, fitted on `rows`; the views' weights; and the views, their links made mutual."""
    graphs = _graphs(views) if recipe.smooth_graphs else {}
    reductions = [
        Reduction.of_nothing() if view in graphs else _reduction(views, view, recipe)
        for view in range(len(views.matrices))
    ]
    if graphs:
        content = Scores(view_scores(views, reductions), views.present)
        for view in [view for view, links in graphs.items() if not homophily(links, content, 1)]:
            # The links may still hold groups that the content does not show.
            reductions[view] = _reduction(views, view, recipe)
            del graphs[view]

    weights = _content_weights(views.rows(rows), reductions, recipe)
    smoothings = {}
    if graphs:
        content = Scores(view_scores(views, reductions), views.present)
        gains = np.sqrt(weights)
        smoothings = {v: Smoothing.fit(A, content, gains, recipe.rank) for v, A in graphs.items()}
        matrices = list(views.matrices)
        for view, links in graphs.items():
            matrices[view] = links
        views = replace(views, matrices=matrices)
        weights[list(graphs)] = (
            _graph_weights(graphs.values(), content) if recipe.weigh_views else weights.max()
        )
    weights /= weights.sum()

    unjoined = Projection(
        reductions, None, np.empty((0, 0)), tuple(map(smoothings.get, range(len(reductions))))
    )
    scores = unjoined.scores(views.rows(rows))
    covariance = np.atleast_2d(np.cov(np.hstack(scores.blocks).T)) if recipe.fill_views else None
    gains = np.repeat(np.sqrt(weights), scores.widths)
    joined = join(scores.blocks, scores.present, covariance) * gains
    axes = gains[:, None] * principal_axes(joined, recipe.rank)[1]
    return replace(unjoined, covariance=covariance, axes=axes), weights, views


def _graphs(views: Views) -> dict[int, Sparse]:
    kinds = enumerate(views.kinds)
    found = {view: as_links(views.matrices[view]) for view, kind in kinds if kind == "graph"}
    return {view: links for view, links in found.items() if links is not None}


def _reduction(views: Views, view: int, recipe: Recipe) -> Reduction:
    rows, X = some_rows(views.present[:, view], MOST_FITTED), views.matrices[view]
    part: Matrix = X if len(rows) == X.shape[0] else X[rows]
    return fit_reduction(
        part.astype(np.float64, copy=False),
        recipe.rank,
        detect_text=recipe.detect_text,
        denoise=recipe.denoise,
        kind=views.kinds[view],
        root_skewed=recipe.root_skewed,
    )


def _content_weights(views: Views, reductions: list[Reduction], recipe: Recipe) -> Array:
    """They sum to 1, and are 0 for a view with no scores."""
    scores = view_scores(views, reductions)
    varies = np.array([T.shape[1] > 0 for T in scores], dtype=np.float64)
    if not varies.any():
        raise ValueError("No view tells the samples apart: all are constant. Check the data.")
    weights = varies * (view_weights(views, reductions, scores) if recipe.weigh_views else 1)
    return weights / weights.sum()


def _graph_weights(graphs: Iterable[Sparse], content: Scores) -> Array:
    """Graphs share a weight by how alike linked samples are, and earn it by how far that lasts."""
    near, far = np.transpose([[homophily(A, content, 1), homophily(A, content, 2)] for A in graphs])
    earned = np.minimum(far / _FULL_HOMOPHILY, 1) * near**2 / (near @ near)
    return np.maximum(_GRAPH_WEIGHT * earned, LEAST_WEIGHT)
