"""Groups that batches share: a Gaussian mixture in which each batch has an offset of its own.

A sample of group k in batch b is centres[k] + offsets[b] + noise. Each batch also has its own
shares of the groups, so a batch that is rich in one group is not mistaken for a shifted one.
"""

import warnings
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import logsumexp
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from mvsub.numerics.arrays import Array, Indices, Mask, one_hot

_GROUP_COUNTS = (2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32)
_PATIENCE = 3
_SAMPLES_PER_GROUP = 20
# Between centres and offsets, for given memberships.
_ALTERNATIONS = 30
_MAX_STEPS, _TOLERANCE = 100, 1e-4
# Coordinates have a variance of about 1, and a group of identical samples must not end the fit.
_LEAST_VARIANCE = 1e-3


class Coordinates(NamedTuple):
    """Samples in a few dimensions.

    Attributes:
        Z: (n_samples, n_dimensions); 0 where a value is not known.
        known: (n_samples, n_dimensions); False in the dimensions of a missing view.
        batches: (n_samples,); numbered from 0.
    """

    Z: Array
    known: Mask
    batches: Indices

    def batch_means(self, values: Array, n_batches: int) -> Array:
        """(n_batches, n_dimensions): the means of the known values."""
        members = one_hot(self.batches, n_batches)
        return members.T @ (values * self.known) / np.maximum(members.T @ self.known, 1)


@dataclass(frozen=True)
class BatchMixture:
    """The parameters of the mixture.

    Attributes:
        centres: (n_groups, n_dimensions).
        variances: (n_dimensions,); of the noise, which all groups share.
        offsets: (n_batches, n_dimensions).
        shares: (n_batches, n_groups).
    """

    centres: Array
    variances: Array
    offsets: Array
    shares: Array

    @property
    def offset_spread(self) -> float:
        """The variance of the offsets, in units of the noise."""
        return float(np.mean(self.offsets**2 / self.variances))

    def memberships(self, points: Coordinates) -> tuple[Array, float]:
        """Each sample's probability of each group, and the log-likelihood of them all."""
        scale = np.sqrt(self.variances)
        Y, C = (
            points.known * (points.Z - self.offsets[points.batches]) / scale,
            self.centres / scale,
        )
        scores = Y @ C.T - points.known @ (C**2).T / 2 + np.log(self.shares)[points.batches]
        totals = logsumexp(scores, axis=1, keepdims=True)
        likelihood = totals.sum() - (Y**2).sum() / 2 - points.known.sum(axis=0) @ np.log(scale)
        return np.exp(scores - totals), float(likelihood)

    def for_new_batch(self, points: Coordinates) -> "BatchMixture":
        """The same groups, with the offset and the shares of one further batch."""
        n_groups = len(self.centres)
        start = replace(self, shares=np.full((1, n_groups), 1 / n_groups))
        centred = points.batch_means(points.Z, 1) - self.shares.mean(axis=0) @ self.centres
        fits: list[BatchMixture] = [
            replace(start, offsets=offsets).refined(points, keep_groups=True)
            for offsets in (np.zeros_like(centred), centred)
        ]
        return _most_plausible(fits, points, self.offset_spread)

    def misfit(self, points: Coordinates) -> float | None:
        """How far each batch's part of each group lies from its place, as a multiple of chance.

        It is about 1 if the model holds. None if too few batches share groups to tell.
        """
        R, _ = self.memberships(points)
        squares, n_parts = 0.0, 0
        for batch, offset in enumerate(self.offsets):
            rows = points.batches == batch
            known = points.known[rows]
            sizes = R[rows].T @ known
            residuals = R[rows].T @ (known * (points.Z[rows] - offset)) - sizes * self.centres
            squares += (residuals**2 / np.maximum(sizes, 1) / self.variances).sum()
            n_parts += int((R[rows].sum(axis=0) >= 1).sum())
        freedom = n_parts - len(self.centres) - len(self.offsets) + 1
        return max(squares / (freedom * len(self.variances)), 1.0) if freedom > 0 else None

    def refined(self, points: Coordinates, *, keep_groups: bool = False) -> Self:
        """After expectation-maximisation from here."""
        mixture, previous = self, -np.inf
        for _ in range(_MAX_STEPS):
            R, likelihood = mixture.memberships(points)
            if likelihood - previous < _TOLERANCE * len(R):
                break
            previous = likelihood
            if not keep_groups:
                mixture = mixture.with_groups(points, R)
            mixture = mixture.with_batches(points, R)
        return mixture

    def with_groups(self, points: Coordinates, R: Array) -> Self:
        """With the best centres and variances for the memberships R."""
        Y = points.known * (points.Z - self.offsets[points.batches])
        sizes = R.T @ points.known
        centres = R.T @ Y / np.maximum(sizes, 1e-9)
        squares = (Y**2).sum(axis=0) - (sizes * centres**2).sum(axis=0)
        variances = np.maximum(squares / np.maximum(sizes.sum(axis=0), 1), _LEAST_VARIANCE)
        # Centres and offsets could trade any common shift. The offsets are kept about 0.
        level = self.offsets.mean(axis=0)
        return replace(
            self, centres=centres + level, variances=variances, offsets=self.offsets - level
        )

    def with_batches(self, points: Coordinates, R: Array) -> Self:
        """With the best offsets and shares for the memberships R. No share is 0."""
        n_batches = len(self.offsets)
        offsets = points.batch_means(points.Z - R @ self.centres, n_batches)
        counts = one_hot(points.batches, n_batches).T @ R + 0.5
        return replace(self, offsets=offsets, shares=counts / counts.sum(axis=1, keepdims=True))


def fit_batch_mixture(points: Coordinates, n_batches: int, is_leading: Mask) -> BatchMixture:
    """The mixture with as many groups as the batches agree on. With one, it centres each batch.

    The groups are sought in the leading dimensions, where noise cannot pass for them. They are
    then refined in all, since a group that is rare within each batch shapes no leading axis.
    """
    leading = Coordinates(points.Z[:, is_leading], points.known[:, is_leading], points.batches)
    R, _ = _chosen_mixture(leading, n_batches).memberships(leading)
    mixture = _without_groups(points.batch_means(points.Z, n_batches))
    for _ in range(_ALTERNATIONS):
        mixture = mixture.with_groups(points, R).with_batches(points, R)
    return mixture.refined(points)


def _chosen_mixture(points: Coordinates, n_batches: int) -> BatchMixture:
    means = points.batch_means(points.Z, n_batches)
    best, n_worse = _started(points, means, 1), 0
    for n_groups in _GROUP_COUNTS:
        if n_worse == _PATIENCE or n_groups > max(3, len(points.Z) / _SAMPLES_PER_GROUP):
            break
        # Centring is the better start if the shares are alike, and no offset if they are not.
        fits = [_started(points, part * means, n_groups).refined(points) for part in (1, 0.5, 0)]
        found = _most_plausible(fits, points, min(fit.offset_spread for fit in fits))
        best, n_worse = (found, 0) if _is_better(found, best, points) else (best, n_worse + 1)
    return best


def _is_better(finer: BatchMixture, coarser: BatchMixture, points: Coordinates) -> bool:
    """By Hannan and Quinn's criterion, with the gain in likelihood discounted by the misfit.

    Real batches have small groups of their own, such as replicates. A mixture gains by fitting
    those, but pairs them with unrelated groups of other batches, which leads its offsets astray.
    """
    misfit = finer.misfit(points)
    if misfit is None:
        return False
    gain = finer.memberships(points)[1] - coarser.memberships(points)[1]
    per_group = len(finer.variances) + len(finer.offsets)
    n_parameters = (len(finer.centres) - len(coarser.centres)) * per_group
    return bool(gain / misfit > n_parameters * np.log(np.log(len(points.Z))))


def _most_plausible(fits: list[BatchMixture], points: Coordinates, spread: float) -> BatchMixture:
    """Where batches lack groups, several offsets fit equally well. The small ones are preferred."""

    def plausibility(fit: BatchMixture) -> float:
        return fit.memberships(points)[1] - float((fit.offsets**2 / fit.variances).sum()) / max(
            spread, 1
        )

    return max(fits, key=plausibility)


def _started(points: Coordinates, offsets: Array, n_groups: int) -> BatchMixture:
    Y = points.known * (points.Z - offsets[points.batches])
    # It warns if there are fewer distinct samples than groups, a fit that is then rejected.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        R = one_hot(KMeans(n_groups, n_init=2, random_state=0).fit_predict(Y), n_groups)
    return _without_groups(offsets).with_groups(points, R).with_batches(points, R)


def _without_groups(offsets: Array) -> BatchMixture:
    return BatchMixture(np.empty(0), np.empty(0), offsets, np.empty(0))
