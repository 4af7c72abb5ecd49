"""The first half of a fit: fitting the maps to the samples that can be trusted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mvsub.diagnostics.sampling import some_rows
from mvsub.methods.auto.projection import FittedProjection, Projection, fit_projection
from mvsub.methods.auto.reduction import MOST_FITTED, Recipe, Scores
from mvsub.methods.auto.screening import first_occurrences, screen
from mvsub.numerics.arrays import Array, Indices, Mask
from mvsub.views.labels import UNLABELLED
from mvsub.views.views import Views

# A view that few samples have is still fitted on so many of them.
_FEWEST_FITTED = 1000
# If the samples that were screened out hold more of the variance, the maps are fitted again.
_TOLERATED_VARIANCE = 0.05


@dataclass(frozen=True)
class Samples:
    """Some samples: their rows, each view's scores, and their joint coordinates.

    Attributes:
        residuals: The squared length of what the joint coordinates leave out.
    """

    rows: Indices
    scores: Scores
    joint: Array
    residuals: Array

    @classmethod
    def of(cls, rows: Indices, scores: Scores, projection: Projection, weights: Array) -> Self:
        joint = projection.joint(scores)
        squares = np.column_stack([np.vecdot(T, T) for T in scores.blocks]) @ weights
        # What the joint axes drop, and what the views' own axes dropped before.
        residuals = np.maximum(squares - np.vecdot(joint, joint), 0)
        shares = scores.present @ weights
        residuals += scores.residuals @ weights / np.where(shares > 0, shares, 1)
        return cls(rows, scores, joint, residuals)

    def take(self, chosen: Indices) -> Self:
        scores = self.scores.take(chosen)
        return type(self)(self.rows[chosen], scores, self.joint[chosen], self.residuals[chosen])


@dataclass(frozen=True)
class Representation:
    """What the first half of a fit hands to the second.

    Attributes:
        samples: Those that may become nodes of the graph.
        originals: For each sample, the first row of which it is an exact copy, or its own.
        outliers, near_copies: The rows that were screened out.
    """

    maps: FittedProjection
    samples: Samples
    originals: Indices
    outliers: Indices
    near_copies: Indices


def represent(
    views: Views, recipe: Recipe, n_anchors: int, labels: Indices | None = None
) -> Representation:
    """Fit the maps on distinct samples, and once more if outliers or near copies distorted them."""
    everyone, fewest = np.arange(views.n_samples), max(recipe.n_groups + 1, 3)
    originals = first_occurrences(views, labels) if recipe.distrust else everyone
    if (originals == everyone).sum() < fewest:
        originals = everyone
    rows = _fitted_rows(views, originals == everyone, max(MOST_FITTED, n_anchors), labels)
    is_labelled = np.zeros(len(everyone), dtype=bool) if labels is None else labels != UNLABELLED
    maps = fit_projection(views, rows, recipe, labels)
    samples = Samples.of(rows, maps.scores, maps.projection, maps.weights)
    samples = samples.take(np.flatnonzero(maps.scores.present.any(axis=1) | is_labelled[rows]))

    unscreened = Representation(maps, samples, originals, everyone[:0], everyone[:0])
    if not recipe.distrust:
        return unscreened
    is_outlier, is_copy = screen(samples.joint, samples.residuals, samples.scores.present)
    is_out, rows = is_outlier | is_copy, samples.rows
    if (~is_out).sum() < fewest:
        return unscreened
    variances = np.vecdot(samples.joint, samples.joint) + samples.residuals
    is_distorted = variances[is_out].sum() > _TOLERATED_VARIANCE * variances.sum()
    # A label counts wherever its sample lies.
    samples = samples.take(np.flatnonzero(~is_out | is_labelled[rows]))
    if is_distorted and views.present[rows[~is_out]].any(axis=0).all():
        maps = fit_projection(views, rows[~is_out], recipe, labels)
        scores = maps.projection.scores(maps.views.rows(samples.rows))
        samples = Samples.of(samples.rows, scores, maps.projection, maps.weights)
    return Representation(maps, samples, originals, rows[is_outlier], rows[is_copy])


def _fitted_rows(views: Views, among: Mask, count: int, labels: Indices | None) -> Indices:
    """A random sample of `count`, with enough rows of every view and labels of every class."""
    chosen = [some_rows(among, count)]
    for present in views.present.T:
        if present[chosen[0]].sum() < _FEWEST_FITTED:
            chosen.append(some_rows(among & present, _FEWEST_FITTED))
    if labels is not None:
        classes = range(labels.max() + 1)
        per_class = max(MOST_FITTED // len(classes), 1)
        chosen += [some_rows(among & (labels == label), per_class) for label in classes]
    return np.unique(np.concatenate(chosen))
