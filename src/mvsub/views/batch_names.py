"""Which batch each sample is in, and whether those batches can be told from the classes."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvsub.numerics.arrays import Indices
from mvsub.views.categories import level_name
from mvsub.views.names import find_column, listing
from mvsub.views.rules import DataError, Rules
from mvsub.views.views import Views

_NO_BATCH = frozenset({"", "nan", "NaN", "None", "NaT", "<NA>", "#N/A"})
# Batches and classes coincide if knowing the one prevents this share of wrong guesses at the other.
_MOST_CONFOUNDED = 0.9


def with_batches(views: Views, batch: Any, samples: Any = None) -> Views:
    """The views with their `batches`, if there is a `batch`.

    Args:
        views: With their rows lined up.
        batch: A column of `samples`, or a name or number for each sample.
        samples: A DataFrame in the order of the views' rows.
    """
    if batch is None:
        return views
    key = views.rules.key("batch")
    values = (
        _column(samples, batch, views) if isinstance(batch, str) else views.in_order(batch, key)
    )
    values = np.asarray(values, dtype=object)
    if values.shape != (views.n_samples,):
        raise DataError(
            f"{key} must name a batch for each of the {views.n_samples} samples, but has shape "
            f"{values.shape}."
        )
    names = [level_name(value) for value in values]
    if lacking := [views.sample_name(row) for row, name in enumerate(names) if name in _NO_BATCH]:
        raise DataError(
            f"{key} has no value for {len(lacking)} samples ({listing(lacking, 4)}). Fill it in; "
            "samples of unknown origin may be given a batch of their own."
        )
    if views.correction is not None:
        views = views.correction.undo(views)
    return replace(views, batches=np.array(names))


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
        # Goodman and Kruskal's lambda.
        blind, informed = table.sum(axis=0).max(), table.max(axis=1).sum()
        if informed - blind >= _MOST_CONFOUNDED * (table.sum() - blind):
            raise DataError(
                f"{rules.key('batch')} coincides with the labels, so removing the differences "
                "between batches would remove those between classes. No method can tell the two "
                "apart in this study. Leave the key out, and read the result with that in mind."
            )


def _column(samples: Any, name: str, views: Views) -> Any:
    key = views.rules.key("batch")
    if samples is None:
        cure = (
            "Name it with dataset.samples=FILE"
            if views.rules.is_file
            else "Give each sample's batch"
        )
        raise DataError(
            f"{key} names the column '{name}', but there is no table that describes the samples. "
            f"{cure}."
        )
    if (column := find_column(samples.columns, name)) is None:
        raise DataError(
            f"{key} names '{name}', which is no column of the sample table. Choose from: "
            f"{listing(samples.columns, 20)}."
        )
    return samples.iloc[:, column]
