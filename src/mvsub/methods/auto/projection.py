"""All views in one space: reduced, completed, weighted and joined."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from mvsub.methods.auto.reduction import Reduction
from mvsub.methods.auto.scores import Scores
from mvsub.methods.auto.smoothing import Smoothing
from mvsub.numerics.arrays import Array, Mask
from mvsub.views.views import Views

# Each view's scores have a total variance of 1.
_RIDGE = 0.03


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
