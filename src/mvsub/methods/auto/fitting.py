"""Learning the map from views to scores and to the joint space, on a bounded number of samples."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from mvsub.diagnostics.sampling import some_rows
from mvsub.methods.auto.projection import Projection, join, view_scores
from mvsub.methods.auto.reduction import Reduction, fit_reduction, principal_axes
from mvsub.methods.auto.scores import Scores
from mvsub.methods.auto.smoothing import Smoothing, as_links, homophily
from mvsub.methods.auto.weights import LEAST_WEIGHT, view_weights
from mvsub.numerics.arrays import Array, Indices, Matrix, Sparse
from mvsub.views.views import Views

# Means and some hundred axes are settled by this many samples.
MOST_FITTED = 20_000
# Two links apart, content correlates more than this in citation graphs, where smoothing pays.
_FULL_HOMOPHILY = 0.15
# Beside 1 for the other views, whose content a smoothed graph holds as well.
_GRAPH_WEIGHT = 3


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
        views = replace(views, matrices=[graphs.get(*each) for each in enumerate(views.matrices)])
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
