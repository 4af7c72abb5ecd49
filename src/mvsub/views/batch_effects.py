"""What batches do to one view: they add to each feature, or they multiply it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense, one_hot
from mvsub.views.cells import stored
from mvsub.views.kinds import Kind

_MOST_ROWS, _MOST_COLUMNS, _MOST_AXES, _MOST_LEADING = 3000, 2000, 30, 15
# Groups that lie mostly in different batches show only faintly within them.
_SPARE_AXES = 2
_SKEWED, _FULL = 1.0, 0.9
_FITTING_STEPS = 50
_FEWEST_ROWS = 50


@dataclass(frozen=True)
class BatchEffects:
    """The effects of the batches on one view.

    Attributes:
        is_scaled: Whether a batch multiplies each feature, or else adds to it. Sparse views, counts
            and skewed amounts are scaled, so zeros stay zeros and nothing turns negative.
        is_counts: Whether the length of a row says nothing of its group.
        axes: (n_features, n_axes); they give the view's dimensions of the mixture.
        origin: (n_axes,); the mean of the fit's samples on the axes.
        centres: (n_groups, n_features); each group's mean once it is corrected.
        effects: (n_batches, n_features); what each batch adds or multiplies by.
    """

    is_scaled: bool
    is_counts: bool
    axes: Array
    origin: Array
    centres: Array
    effects: Array

    @property
    def no_effect(self) -> Array:
        return np.full(len(self.axes), float(self.is_scaled))

    def coordinates(self, X: Matrix, batches: Indices) -> Array:
        """The samples on the axes, where a batch adds the same to each of its groups.

        A factor also stretches the differences between a batch's groups. So in a scaled view, only
        the batch's mean is placed as it is, and the samples about it as they are once levelled.
        """
        Z = _comparable(X, self.is_scaled, self.is_counts) @ self.axes - self.origin
        if not self.is_scaled:
            return Z
        levelled = _levelled(X, batches, self.centres.mean(axis=0))
        within = _comparable(levelled, self.is_scaled, self.is_counts) @ self.axes
        return Z + _centred_by_batch(within - Z, batches)

    def fitted(self, X: Matrix, members: Array, R: Array) -> Self:
        """With the centres and effects that best explain X. Both weights are 0 for absent rows.

        Args:
            X: The view.
            members: (n_samples, n_batches); 1 in each sample's batch.
            R: (n_samples, n_groups); each sample's probability of each group.
        """
        X = abs(X) if self.is_scaled else X
        sums = members.T @ X, R.T @ X, members.T @ R
        if self.is_scaled:
            centres, effects = _fit_factors(*sums, prior=_typical_value(X))
        else:
            centres, effects = _fit_shifts(*sums)
        return replace(self, centres=centres, effects=effects)

    def effect_on(self, X: Matrix, R: Array) -> Array:
        """The effect of a new batch, from its rows that have the view and their groups."""
        expected = R.sum(axis=0) @ self.centres
        if not self.is_scaled:
            return (X.sum(axis=0) - expected) / len(R)
        prior = _typical_value(abs(X))
        return (abs(X).sum(axis=0) + prior) / (expected + prior)

    def removed(self, X: Matrix, effects: Array, batches: Indices) -> Matrix:
        """X without the effects, which have a row for each of the `batches`' numbers."""
        return _by_batch(np.divide if self.is_scaled else np.subtract, X, effects, batches)

    def restored(self, X: Matrix, batches: Indices) -> Matrix:
        """X as it was before the fitted effects were removed."""
        effects = np.vstack([self.effects, self.no_effect])
        inverse = 1 / effects if self.is_scaled else -effects
        return self.removed(X, inverse, batches % len(effects))


def unfitted_effects(
    X: Matrix, present: Mask, kind: Kind, batches: Indices
) -> tuple[BatchEffects | None, Mask]:
    """A view's effects before they are fitted, and which of their axes stand out from the noise.

    The axes are those on which the view varies within batches.
    """
    if kind == "graph" or not present.any():
        return None, np.zeros(0, dtype=bool)
    rows = even_sample(np.flatnonzero(present), batches)
    sample, is_counts = X[rows], kind == "counts"
    # A shift would fill in the zeros of a sparse view.
    has_gaps = sparse.issparse(X) and stored(sample).size < _FULL * len(rows) * X.shape[1]
    is_scaled = is_counts or has_gaps or _is_skewed_amount(X, sample, batches[rows])
    centres: Array = np.empty(0)
    if is_scaled:
        members, amounts = one_hot(batches[rows], batches.max() + 1), abs(sample)
        sums = members.T @ amounts, amounts.sum(axis=0)[None], members.sum(axis=0)[:, None]
        centres, _ = _fit_factors(*sums, prior=_typical_value(amounts))
        sample = _levelled(sample, batches[rows], centres[0])
    sample = _comparable(sample, is_scaled, is_counts)
    means = sample.mean(axis=0)
    columns = np.argsort(means**2 - (sample * sample).mean(axis=0))[:_MOST_COLUMNS]
    within = _centred_by_batch(dense(sample[:, columns]), batches[rows])

    # Counts keep their scale, or their rarest features would decide.
    spread = np.ones(len(columns)) if is_counts else within.std(axis=0)
    weights = np.divide(
        1, spread, out=np.zeros(len(columns)), where=spread > 1e-9 * abs(means[columns])
    )
    within *= weights
    _, sigma, Vt = randomized_svd(within, min(_MOST_AXES, *within.shape), random_state=0)
    # Noise alone would reach about this far (Marchenko and Pastur).
    noise = np.sqrt(np.mean(within**2)) * np.sqrt(within.shape).sum()
    is_leading = np.arange(len(sigma)) < min((sigma > noise).sum() + _SPARE_AXES, _MOST_LEADING)

    axes = np.zeros((X.shape[1], len(sigma)))
    scale = np.sqrt(len(within)) / (float(np.sqrt(np.mean(sigma[is_leading] ** 2))) or 1)
    axes[columns] = scale * weights[:, None] * Vt.T
    origin = _comparable(X[rows], is_scaled, is_counts).mean(axis=0) @ axes
    return BatchEffects(is_scaled, is_counts, axes, origin, centres, np.empty(0)), is_leading


def even_sample(rows: Indices, batches: Indices) -> Indices:
    """At most about `_MOST_ROWS` of the rows, of which small batches get an equal share."""
    if len(rows) <= _MOST_ROWS:
        return rows
    rng, present = np.random.default_rng(0), np.unique(batches[rows])
    share = max(_MOST_ROWS // len(present), _FEWEST_ROWS)
    return np.concatenate([rng.permutation(rows[batches[rows] == b])[:share] for b in present])


def _is_skewed_amount(X: Matrix, sample: Matrix, batches: Indices) -> bool:
    """Whether it holds raw counts or intensities, on which a batch acts as a factor."""
    if stored(X).min(initial=0) < 0:
        return False
    within = _centred_by_batch(dense(sample), batches)
    variances = np.mean(within**2, axis=0)
    varying = variances > 0
    skewness = np.mean(within[:, varying] ** 3, axis=0) / variances[varying] ** 1.5
    return bool(varying.any() and np.median(skewness) > _SKEWED)


def _comparable(X: Matrix, is_scaled: bool, is_counts: bool) -> Matrix:
    """X on a scale at which its noise is about even."""
    if not is_scaled:
        return X
    roots = abs(X) ** 0.5
    return normalize(roots) if is_counts else roots


def _levelled(X: Matrix, batches: Indices, means: Array) -> Matrix:
    """X with each batch scaled to about these means, whatever groups it holds."""
    members, amounts = one_hot(batches, batches.max() + 1), abs(X)
    prior = _typical_value(amounts)
    factors = (members.T @ amounts + prior) / (np.outer(members.sum(axis=0), means) + prior)
    return _by_batch(np.divide, X, factors, batches)


def _by_batch(operation: np.ufunc, X: Matrix, effects: Array, batches: Indices) -> Matrix:
    """The operation on each stored value, and its batch's effect on its feature."""
    X = X.copy()
    if not isinstance(X, np.ndarray):
        X.data = operation(X.data, effects[np.repeat(batches, np.diff(X.indptr)), X.indices])
        return X
    for batch, effect in enumerate(effects):
        rows = batches == batch
        X[rows] = operation(X[rows], effect)
    return X


def _centred_by_batch(X: Array, batches: Indices) -> Array:
    _, codes, sizes = np.unique(batches, return_inverse=True, return_counts=True)
    return X - (one_hot(codes, len(sizes)).T @ X / sizes[:, None])[codes]


def _typical_value(X: Matrix) -> Array:
    """Each column's mean over the cells that are not 0, or 1 if there are none."""
    counts = (X != 0).sum(axis=0)
    return np.divide(X.sum(axis=0), counts, out=np.ones(X.shape[1]), where=counts > 0)


def _fit_shifts(by_batch: Array, by_group: Array, counts: Array) -> tuple[Array, Array]:
    """The least-squares fit of x = centre of its group + effect of its batch.

    Args:
        by_batch: (n_batches, n_features); the sums of the samples.
        by_group: (n_groups, n_features); likewise.
        counts: (n_batches, n_groups); how many samples there are of both.
    """
    batch_sizes, group_sizes = counts.sum(axis=1), np.maximum(counts.sum(axis=0), 1e-9)
    # With the centres eliminated. The ridge settles the effects' common level, at a mean of 0.
    share = counts / group_sizes
    gram = np.diag(batch_sizes * (1 + 1e-6) + 1e-9) - share @ counts.T
    effects = np.linalg.solve(gram, by_batch - share @ by_group)
    return (by_group - counts.T @ effects) / group_sizes[:, None], effects


def _fit_factors(
    by_batch: Array, by_group: Array, counts: Array, prior: Array
) -> tuple[Array, Array]:
    """The Poisson fit of x = centre of its group × effect of its batch, by proportional fitting.

    The arguments are those of `_fit_shifts`. Adding one `prior` value to each sum keeps the
    effects on rare features near 1.
    """
    effects = np.ones_like(by_batch)
    for _ in range(_FITTING_STEPS):
        centres = by_group / np.maximum(counts.T @ effects, 1e-9)
        effects = (by_batch + prior) / (counts @ centres + prior)
    # Scaling cannot give a feature to a batch that lacks it, so the common level is a low one:
    # the harmonic mean.
    level = 1 / np.average(1 / effects, axis=0, weights=counts.sum(axis=1))
    return centres * level, effects / level
