"""Each group as a Gaussian in each view. This pools evidence that is too faint for neighbours."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, special

from mvsub.methods.auto.reduction import Scores
from mvsub.numerics.arrays import EPS, Array

# Of the mean variance within groups. A view may have about as many axes as samples.
_SHRINKAGE = 0.1
_EM_STEPS = 5


@dataclass(frozen=True)
class Gaussians:
    """Linear discriminants: in each view the groups share a covariance. Views are independent.

    Attributes:
        slopes: (all views' axes, n_groups).
        offsets: (n_views, n_groups), which count where a sample has the view.
    """

    slopes: Array
    offsets: Array

    @classmethod
    def fit(cls, scores: Scores, shares: Array, weights: Array) -> Self:
        """From soft memberships. A view's log-likelihood counts as its weight over the largest."""
        views = zip(scores.blocks, scores.present.T, weights / weights.max(), strict=True)
        parts = [_discriminant(T[rows], shares[rows], gain) for T, rows, gain in views]
        return cls(*map(np.vstack, zip(*parts, strict=True)))

    def posterior(self, scores: Scores, prior: Array) -> Array:
        """Bayes' rule. A group with no prior stays out, so curved groups keep their shape."""
        likelihood = np.hstack(scores.blocks) @ self.slopes + scores.present @ self.offsets
        with np.errstate(divide="ignore"):
            return special.softmax(likelihood + np.log(prior), axis=1)


def fit_mixture(scores: Scores, shares: Array, prior: Array, weights: Array) -> Gaussians:
    """Expectation-maximisation from `shares`, with a fixed prior for each sample.

    It stops short of a step that would leave a group without members.
    """
    gaussians = Gaussians.fit(scores, shares, weights)
    shares = gaussians.posterior(scores, prior)
    for _ in range(_EM_STEPS - 1):
        following = Gaussians.fit(scores, shares, weights)
        shares = following.posterior(scores, prior)
        if len(np.unique(shares.argmax(axis=1))) < shares.shape[1]:
            break
        gaussians = following
    return gaussians


def _discriminant(T: Array, shares: Array, gain: float) -> tuple[Array, Array]:
    if not T.size:
        return np.zeros((T.shape[1], shares.shape[1])), np.zeros(shares.shape[1])
    sizes = shares.sum(axis=0) + EPS
    means = T.T @ shares / sizes
    within = (T.T @ T - (means * sizes) @ means.T) / len(T)
    # The scores' variances sum to 1. The last term matters only if every group is a point.
    ridge = _SHRINKAGE * np.trace(within) / len(within) + 1e-9
    slopes = gain * linalg.solve(within + ridge * np.eye(len(within)), means, assume_a="pos")
    return slopes, -(means * slopes).sum(axis=0) / 2
