"""Removing the differences between batches, such as laboratories or days, without labels.

Centring each batch would also remove real differences wherever batches hold the groups in unequal
shares. So the groups are estimated first, by `batch_mixture` on each view's leading axes. A batch's
effect on a feature is then what sets its samples apart from others of the same groups.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, one_hot
from mvsub.views.batch_effects import BatchEffects, even_sample, unfitted_effects
from mvsub.views.batch_mixture import BatchMixture, Coordinates, fit_batch_mixture
from mvsub.views.cells import column_means, filled, stored
from mvsub.views.kinds import erase
from mvsub.views.names import NOWHERE, listing
from mvsub.views.rules import DataError
from mvsub.views.views import Views

# With fewer samples, a batch's effect cannot be told from its samples' own features.
SMALLEST_BATCH = 5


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

    def _effects_of(self, name: str, views: Views) -> dict[int, Array]:
        """The batch's effect on each view that is no graph."""
        fitted = {view: it for view, it in enumerate(self.views) if it is not None}
        if name in self.names:
            return {view: it.effects[self.names.index(name)] for view, it in fitted.items()}
        effects = {view: it.no_effect for view, it in fitted.items()}
        batch = views.rows(np.flatnonzero(views.batches == name))
        if batch.n_samples < SMALLEST_BATCH:
            views.rules.warn(
                f"The batch {name!r} is left as it is, as it has only {batch.n_samples} samples. "
                f"The effect of a batch is estimated from {SMALLEST_BATCH} or more."
            )
            return effects

        matrices = _finite_matrices(batch)
        points = _coordinates(self.views, matrices, batch.present, np.zeros(batch.n_samples, int))
        R, _ = self.mixture.for_new_batch(points).memberships(points)
        for view, each in fitted.items():
            rows = batch.present[:, view]
            if rows.sum() >= SMALLEST_BATCH:
                effects[view] = each.effect_on(matrices[view][rows], R[rows])
        return effects


def correct_batches(views: Views) -> Views:
    """Settled views without the differences between their `batches`, and with that correction."""
    assert views.batches is not None
    distinct, sizes = np.unique(views.batches, return_counts=True)
    names = tuple(distinct[sizes >= SMALLEST_BATCH].tolist())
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
    unfitted = [unfitted_effects(X, rows, kind, batches) for X, rows, kind in parts]
    effects = [each for each, _ in unfitted]
    is_leading = np.concatenate([axes for _, axes in unfitted])
    points = _coordinates(effects, matrices, usable, np.maximum(batches, 0))
    rows = even_sample(np.flatnonzero(usable.any(axis=1)), batches)
    mixture = fit_batch_mixture(
        Coordinates(points.Z[rows], points.known[rows], batches[rows]), len(names), is_leading
    )
    R, _ = mixture.memberships(points)

    members = one_hot(batches, len(names))
    for view, (each, X) in enumerate(zip(effects, matrices, strict=True)):
        weights = usable[:, [view]]
        if each is not None:
            effects[view] = each.fitted(X, members * weights, R * weights)
    views.rules.caution(f"The differences between the batches {listing(names)} are removed.")
    return BatchCorrection(names, tuple(effects), mixture).apply(views)


def _numbered(batches: NDArray[Any], names: tuple[str, ...]) -> Indices:
    distinct, codes = np.unique(batches, return_inverse=True)
    number = {name: index for index, name in enumerate(names)}
    return np.array([number.get(name, NOWHERE) for name in distinct.tolist()])[codes]


def _finite_matrices(views: Views) -> list[Matrix]:
    """With zeros in absent rows, and the column's mean in bad cells that wait for a fit."""
    matrices = []
    for X, rows in zip(views.matrices, views.present.T, strict=True):
        X = erase(X, ~rows)
        is_finite = np.isfinite(stored(X)).all()
        matrices.append(X if is_finite else filled(X, rows, column_means(X, rows)))
    return matrices


def _coordinates(
    effects: Sequence[BatchEffects | None], matrices: list[Matrix], present: Mask, batches: Indices
) -> Coordinates:
    blocks, known = [], []
    for fitted, X, rows in zip(effects, matrices, present.T, strict=True):
        if fitted is not None:
            blocks.append(np.zeros((len(rows), len(fitted.origin))))
            if rows.any():
                blocks[-1][rows] = fitted.coordinates(X if rows.all() else X[rows], batches[rows])
            known.append(np.broadcast_to(rows[:, None], blocks[-1].shape))
    return Coordinates(np.hstack(blocks), np.hstack(known), batches)
