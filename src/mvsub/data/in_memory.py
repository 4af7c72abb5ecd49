"""A user's arrays or DataFrames as a data set."""

from typing import Any, Literal

import numpy as np

from mvsub.data.containers import UNLABELLED, PairedData, row_numbers
from mvsub.views.bad_cells import column_means, stray_rows
from mvsub.views.categorical import Categorical
from mvsub.views.cells import BadCells, treat_strays
from mvsub.views.kinds import KindChoice
from mvsub.views.labels import read_labels
from mvsub.views.multi_view import MultiView


def paired_data(
    Xs: Any,
    y: Any = None,
    present: Any = None,
    kinds: KindChoice = None,
    *,
    bad_cells: BadCells | Literal["drop"] = "refuse",
    categorical: Categorical = None,
) -> PairedData:
    """A data set for `mvsub.run`, from views and labels in any form that an estimator takes.

    The last three arguments are `MultiView`'s. As for a file, a mean is over all samples, and
    "drop" leaves out the samples that have stray cells.
    """
    if not isinstance(Xs, MultiView):
        treatment = "refuse" if bad_cells == "drop" else bad_cells
        Xs = MultiView(Xs, present, kinds, bad_cells=treatment, categorical=categorical)
    elif categorical is not None or bad_cells not in ("refuse", "drop"):
        raise ValueError("Xs is a MultiView. Give bad_cells and categorical to that instead.")
    views = Xs.for_fit()
    means = (
        list(map(column_means, views.matrices, views.present.T))
        if views.bad_cells == "mean"
        else None
    )
    matrices, _ = treat_strays(views.matrices, views.present, views.bad_cells, means)
    stray = np.column_stack(list(map(stray_rows, matrices, views.present.T)))
    if stray.any() and bad_cells != "drop":
        view = int(stray.any(axis=0).argmax())
        raise ValueError(
            f"{views.title(view)} has NaN or infinite cells in rows that "
            "also hold numbers. Set bad_cells to 'mean' or 'zero' (fill them), 'missing' (the "
            "sample lacks that view) or 'drop' (leave the sample out)."
        )
    if stray.any(axis=1).all():
        raise ValueError("No sample is left, as each has a stray cell. Set bad_cells='mean'.")
    naming, (n_samples, n_views) = views.naming, views.present.shape
    labels, class_names = None, np.array([])
    if y is not None:
        given, known = read_labels(y, n_samples, naming)
        labels = np.full(n_samples, UNLABELLED)
        class_names, labels[known] = np.unique(given, return_inverse=True)
    data = PairedData(
        views=[X.copy() for X in matrices],
        view_names=naming.views or tuple(f"X{view + 1}" for view in range(n_views)),
        present=views.present,
        labels=labels,
        class_names=tuple(map(str, class_names)),
        ids=row_numbers(n_samples) if naming.ids is None else tuple(map(str, naming.ids)),
        kinds=views.kinds,
    ).hide(views.present)
    return data.take(np.flatnonzero(~stray.any(axis=1))) if stray.any() else data
