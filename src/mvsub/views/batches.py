"""Removing the differences between batches, such as laboratories or days, without labels.

Centring each batch would also remove real differences wherever batches hold the groups in unequal
shares. So the groups are estimated first, by `batch_mixture` on each view's leading axes. A batch's
effect on a feature is then what sets its samples apart from others of the same groups.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense, one_hot
from mvsub.views.batch_mixture import BatchMixture, Coordinates, fit_mixture
from mvsub.views.cells import column_means, filled, stored
from mvsub.views.kinds import Kind, erase
from mvsub.views.names import NOWHERE, listing
from mvsub.views.rules import DataError, Rules
from mvsub.views.views import Views

# With fewer samples, a batch's effect cannot be told from its samples' own features.
SMALLEST_BATCH = 5

_MOST_ROWS, _MOST_COLUMNS, _MOST_AXES = 3000, 2000, 15
# Groups that lie mostly in different batches show only faintly within them.
_SPARE_AXES = 2
_SKEWED, _FULL = 1.0, 0.9
_FITTING_STEPS = 50
# How much of the uncertainty about the one the other may remove, for batches and classes to differ.
_MOST_CONFOUNDED = 0.9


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

    def coordinates(self, X: Matrix) -> Array:
        return _comparable(X, self.is_scaled, self.is_counts) @ self.axes - self.origin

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
        X = X.copy()
        if sparse.issparse(X):
            by_cell = effects[np.repeat(batches, np.diff(X.indptr)), X.indices]
            X.data = X.data / by_cell if self.is_scaled else X.data - by_cell
            return X
        for batch, effect in enumerate(effects):
            rows = batches == batch
            X[rows] = X[rows] / effect if self.is_scaled else X[rows] - effect
        return X

    def restored(self, X: Matrix, batches: Indices) -> Matrix:
        """X as it was before the fitted effects were removed."""
        effects = np.vstack([self.effects, self.no_effect])
        inverse = 1 / effects if self.is_scaled else -effects
        return self.removed(X, inverse, batches % len(effects))


@dataclass(frozen=True)
class BatchCorrection:
    """How a fit removed the differences between its batches.

    Attributes:
        names: The batches that were large enough to correct.
        views: The effects on each view; None for a graph, which is left as it is.
        mixture: The groups that the batches share, by which a new batch is corrected.
    """

    names: tuple[str, ...]
    views: tuple[BatchEffects | None, ...]
    mixture: BatchMixture

    def select(self, chosen: list[int]) -> Self:
        """The correction of these views alone. A number beyond the last is an absent view."""
        effects = [self.views[view] if view < len(self.views) else None for view in chosen]
        owners = [view for view, it in enumerate(self.views) if it for _ in it.origin]
        kept = [j for view in chosen for j, owner in enumerate(owners) if owner == view]
        mixture = replace(
            self.mixture,
            centres=self.mixture.centres[:, kept],
            variances=self.mixture.variances[kept],
            offsets=self.mixture.offsets[:, kept],
        )
        return replace(self, views=tuple(effects), mixture=mixture)

    def apply(self, views: Views) -> Views:
        """Correct each sample as the fit did its batch, or together with its new batch."""
        if views.batches is None:
            cure = "dataset.batch=COLUMN" if views.rules.is_file else "mvsub.MultiView(Xs, batch=…)"
            raise DataError(
                f"The fit removed the differences between batches ({listing(self.names)}), so new "
                f"samples must say which batch they are from, be it a new one. Give {cure}."
            )
        names, batches = np.unique(views.batches, return_inverse=True)
        by_batch = [self._effects_of(str(name), views) for name in names]
        matrices = list(views.matrices)
        for view, fitted in enumerate(self.views):
            if fitted is not None:
                effects = np.array([effects[view] for effects in by_batch])
                matrices[view] = fitted.removed(matrices[view], effects, batches)
        return replace(views, matrices=matrices, correction=self)

    def undo(self, views: Views) -> Views:
        """The views as they were before this correction, which was fitted on their batches."""
        assert views.batches is not None
        batches = _numbered(views.batches, self.names)
        matrices = [
            X if fitted is None or not X.shape[1] else fitted.restored(X, batches)
            for X, fitted in zip(views.matrices, self.views, strict=True)
        ]
        return replace(views, matrices=matrices, correction=None)

    def _effects_of(self, name: str, views: Views) -> list[Array | None]:
        if name in self.names:
            return [it and it.effects[self.names.index(name)] for it in self.views]
        batch = views.rows(np.flatnonzero(views.batches == name))
        if batch.n_samples < SMALLEST_BATCH:
            views.rules.warn(
                f"The batch {name!r} is left as it is, as it has only {batch.n_samples} samples. "
                f"The effect of a batch is estimated from {SMALLEST_BATCH} or more."
            )
            return [it and it.no_effect for it in self.views]

        matrices = _finite_matrices(batch)
        points = _coordinates(self.views, matrices, batch.present, np.zeros(batch.n_samples, int))
        R, _ = self.mixture.for_new_batch(points).memberships(points)
        effects: list[Array | None] = []
        for fitted, X, rows in zip(self.views, matrices, batch.present.T, strict=True):
            if fitted is not None and rows.sum() >= SMALLEST_BATCH:
                effects.append(fitted.effect_on(X[rows], R[rows]))
            else:
                effects.append(fitted and fitted.no_effect)
        return effects


def correct_batches(views: Views) -> Views:
    """Settled views without the differences between their `batches`, and with that correction."""
    assert views.batches is not None
    names, sizes = np.unique(views.batches, return_counts=True)
    names = tuple(names[sizes >= SMALLEST_BATCH].tolist())
    batches = _numbered(views.batches, names)
    if graphs := [views.title(view) for view, kind in enumerate(views.kinds) if kind == "graph"]:
        views.rules.warn(f"Batches are not corrected in a graph: {listing(graphs)}.")
    if len(graphs) == len(views.kinds) or 2 * (batches != NOWHERE).sum() <= views.n_samples:
        raise DataError(
            f"{views.rules.key('batch')} needs a view that is no graph, and most samples in "
            f"batches of {SMALLEST_BATCH} or more. There are {len(sizes)} batches of "
            f"{views.n_samples} samples. Name the column that says where or when they were "
            "measured, or leave the key out."
        )

    matrices, usable = _finite_matrices(views), views.present & (batches != NOWHERE)[:, None]
    parts = zip(matrices, usable.T, views.kinds, strict=True)
    effects = [_with_axes(X, rows, kind, batches) for X, rows, kind in parts]
    points = _coordinates(effects, matrices, usable, np.maximum(batches, 0))
    rows = _spread(np.flatnonzero(usable.any(axis=1)), batches)
    mixture = fit_mixture(Coordinates(*(each[rows] for each in points)), len(names))
    R, _ = mixture.memberships(points)

    members = one_hot(batches, len(names))
    for view, (each, X) in enumerate(zip(effects, matrices, strict=True)):
        weights = usable[:, [view]]
        effects[view] = each and each.fitted(X, members * weights, R * weights)
    views.rules.caution(f"The differences between the batches {listing(names)} are removed.")
    return BatchCorrection(names, tuple(effects), mixture).apply(views)


def check_not_confounded(batches: NDArray[Any], labels: Indices, rules: Rules) -> None:
    """Refuse batches that give away the classes, or the reverse. A label of -1 is passed over."""
    known = labels >= 0
    batch_names, batch_codes = np.unique(batches[known], return_inverse=True)
    classes, class_codes = np.unique(labels[known], return_inverse=True)
    counts = np.zeros((len(batch_names), len(classes)))
    np.add.at(counts, (batch_codes, class_codes), 1)
    # With only a label or two for each, batches and classes may agree by chance.
    if min(counts.shape) < 2 or counts.sum() < 3 * max(counts.shape):
        return
    for table in (counts, counts.T):
        # Goodman and Kruskal's lambda: the share of wrong guesses that knowing the row prevents.
        blind, informed = table.sum(axis=0).max(), table.max(axis=1).sum()
        if informed - blind >= _MOST_CONFOUNDED * (table.sum() - blind):
            raise DataError(
                f"{rules.key('batch')} coincides with the labels, so removing the differences "
                "between batches would remove those between classes. No method can tell the two "
                "apart in this study. Leave the key out, and read the result with that in mind."
            )


def _numbered(batches: NDArray[Any], names: tuple[str, ...]) -> Indices:
    distinct, codes = np.unique(batches, return_inverse=True)
    number = {name: index for index, name in enumerate(names)}
    return np.array([number.get(name, NOWHERE) for name in distinct.tolist()])[codes]


def _spread(rows: Indices, batches: Indices) -> Indices:
    """At most about `_MOST_ROWS` of the rows, of which small batches get an equal share."""
    if len(rows) <= _MOST_ROWS:
        return rows
    rng, present = np.random.default_rng(0), np.unique(batches[rows])
    share = max(_MOST_ROWS // len(present), 10 * SMALLEST_BATCH)
    return np.concatenate([rng.permutation(rows[batches[rows] == b])[:share] for b in present])


def _finite_matrices(views: Views) -> list[Matrix]:
    """With zeros in absent rows, and the column's mean in bad cells that wait for a fit."""
    matrices = []
    for X, rows in zip(views.matrices, views.present.T, strict=True):
        X = erase(X, ~rows)
        is_finite = np.isfinite(stored(X)).all()
        matrices.append(X if is_finite else filled(X, rows, column_means(X, rows)))
    return matrices


def _coordinates(
    effects: Any, matrices: list[Matrix], present: Mask, batches: Indices
) -> Coordinates:
    blocks, known = [], []
    for fitted, X, rows in zip(effects, matrices, present.T, strict=True):
        if fitted is not None:
            blocks.append(fitted.coordinates(X) * rows[:, None])
            known.append(np.broadcast_to(rows[:, None], blocks[-1].shape))
    return Coordinates(np.hstack(blocks), np.hstack(known), batches)


def _with_axes(X: Matrix, present: Mask, kind: Kind, batches: Indices) -> BatchEffects | None:
    """A view's effects before they are fitted: only the axes on which it varies within batches."""
    if kind == "graph" or not present.any():
        return None
    rows = _spread(np.flatnonzero(present), batches)
    sample, is_counts = X[rows], kind == "counts"
    # A shift would fill in the zeros of a sparse view.
    has_gaps = sparse.issparse(X) and stored(sample).size < _FULL * len(rows) * X.shape[1]
    is_scaled = is_counts or has_gaps or _is_skewed_amount(X, sample, batches[rows])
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
    n_axes = min(int((sigma > noise).sum()) + _SPARE_AXES, len(sigma))

    axes = np.zeros((X.shape[1], n_axes))
    scale = np.sqrt(len(within)) / (float(np.sqrt(np.mean(sigma[:n_axes] ** 2))) or 1)
    axes[columns] = scale * weights[:, None] * Vt[:n_axes].T
    return BatchEffects(is_scaled, is_counts, axes, means @ axes, np.empty(0), np.empty(0))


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
