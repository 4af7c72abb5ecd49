"""From views to a data set, by the steps that files and a user's own arrays share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mvsub.data.containers import Codes, PairedData, row_numbers
from mvsub.views.batch_names import check_not_confounded
from mvsub.views.kinds import KindChoice
from mvsub.views.marks import UNLABELLED
from mvsub.views.names import as_names, numbered_columns
from mvsub.views.settling import samples_with_a_view, settle
from mvsub.views.views import Views


def settle_samples(
    views: Views, kinds: KindChoice, positions: Sequence[Codes] | None, labels: Codes | None
) -> tuple[Views, Codes]:
    """The settled views of the samples that stay, and the rows that those had."""
    views = settle(views, kinds, positions, labels)
    if views.ids is None:
        views = replace(views, ids=np.array(row_numbers(views.n_samples), dtype=object))
    stays = samples_with_a_view(views, may_drop=views.rules.bad_cells in ("drop", "missing"))
    rows = np.flatnonzero(stays)
    return views if stays.all() else views.take(rows), rows


def labels_of(
    rows: Codes, labels: Codes | None, class_names: tuple[str, ...]
) -> tuple[Codes | None, tuple[str, ...]]:
    """The labels of these samples, numbered among the classes that they still have."""
    if labels is None or not (known := labels[rows] != UNLABELLED).any():
        return None, ()
    codes = labels[rows]
    classes, codes[known] = np.unique(codes[known], return_inverse=True)
    return codes, tuple(class_names[each] for each in classes)


def without_batches(views: Views, labels: Codes | None) -> Views:
    """Without the differences between batches, if the user has named any."""
    if views.batches is None:
        return views
    # Slow to import, and most data has no batches.
    from mvsub.views.batches import correct_batches

    if labels is not None:
        check_not_confounded(views.batches, labels, views.rules)
    return correct_batches(views)


def as_paired_data(views: Views, samples: Any, **fields: Any) -> PairedData:
    """A data set of settled views. `samples` has a row for each, and `fields` are its others."""
    ids = as_names(views.ids)
    return PairedData(
        views=views.matrices,
        view_names=views.names,
        present=views.present,
        ids=ids,
        feature_names=feature_names(views),
        kinds=views.kinds,
        samples=indexed_by(samples, ids),
        batches=views.batches,
        correction=views.correction,
        **fields,
    ).hide(views.present)


def feature_names(views: Views) -> tuple[tuple[str, ...], ...] | None:
    """Names for the columns of every view, if any view has them."""
    if not any(views.columns):
        return None
    pairs = zip(views.columns, views.widths, strict=True)
    return tuple(names or numbered_columns(width) for names, width in pairs)


def indexed_by(samples: Any, ids: Sequence[str]) -> Any:
    return None if samples is None else samples.set_axis(list(ids)).rename_axis("id")
