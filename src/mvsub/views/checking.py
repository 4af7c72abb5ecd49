"""Views as a method receives them: settled, in range, and with zeros where a view is missing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mvsub.numerics.arrays import Mask
from mvsub.views.batches import correct_batches
from mvsub.views.cells import are_few, check_magnitude, zero_rows
from mvsub.views.kinds import erase
from mvsub.views.multi_view import MultiView
from mvsub.views.reading import read_views
from mvsub.views.rules import DataError
from mvsub.views.settling import samples_with_a_view, settle
from mvsub.views.views import Views, capitalised


def check_views(
    Xs: Any,
    present: Any = None,
    aligned: Any = None,
    *,
    lean: bool = False,
    takes_gaps: bool = True,
) -> Views:
    """The views of a fit, from any form that an estimator takes.

    `lean` makes no copy of dense features: float32 stays, and absent rows may hold anything.
    Unless the method `takes_gaps`, a stray row of zeros is data, and no reason to refuse the fit.
    """
    if isinstance(Xs, MultiView):
        Xs = Xs.for_fit()
    views, positions = read_views(Xs, present, keep_single=lean)
    if not takes_gaps and views.rules.zero_rows == "auto" and _has_few_zero_rows(views):
        views = replace(views, rules=replace(views.rules, zero_rows="keep"))
    views = settle(views, positions=positions)
    if unused := np.flatnonzero(~views.present.any(axis=0)).tolist():
        title = capitalised(views.title(unused[0]))
        raise DataError(f"{title} is missing for every sample. Leave it out.")
    if views.batches is not None and views.correction is None:
        views = correct_batches(views)
    if aligned is not None:
        views = replace(views, aligned=_checked_alignment(aligned, views))
    return ready(views, unseen_columns(views), is_training=True, lean=lean)


def unseen_columns(views: Views) -> list[Mask | None]:
    """For each graph of a fit, the columns of the samples that lack it."""
    pairs = zip(views.kinds, views.present.T, strict=True)
    return [~rows if kind == "graph" else None for kind, rows in pairs]


def ready(views: Views, unseen: Sequence[Mask | None], *, is_training: bool, lean: bool) -> Views:
    """The last step for fitted and new samples alike, once no cell is bad."""
    samples_with_a_view(views, may_drop=False)
    matrices = []
    for view, (X, columns) in enumerate(zip(views.matrices, unseen, strict=True)):
        rows = views.present[:, view]
        if not (lean and isinstance(X, np.ndarray) and columns is None):
            X = erase(X, ~rows, columns)
        check_magnitude(X, capitalised(views.title(view)), is_training=is_training, rows=rows)
        matrices.append(X)
    return replace(views, matrices=matrices)


def _has_few_zero_rows(views: Views) -> bool:
    most = max(int(zero_rows(X).sum()) for X in views.matrices)
    return are_few(most, views.n_samples - most)


def _checked_alignment(aligned: Any, views: Views) -> Mask:
    mask = np.asarray(views.in_order(aligned, "aligned"))
    if mask.shape != (views.n_samples,) or not np.isin(mask, (0, 1)).all():
        raise DataError(
            f"aligned must be true or false for each sample, so of shape ({views.n_samples},); "
            f"this one has shape {mask.shape}."
        )
    return mask.astype(bool)
