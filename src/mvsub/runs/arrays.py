"""A user's arrays or DataFrames as a data set."""

from typing import Any

import numpy as np

from mvsub.data.containers import UNLABELLED, PairedData, row_numbers
from mvsub.kinds import KindChoice
from mvsub.methods.inputs.labels import read_labels
from mvsub.methods.inputs.multi_view import MultiView


def paired_data(
    Xs: Any, y: Any = None, present: Any = None, kinds: KindChoice = None
) -> PairedData:
    """A data set for `mvsub.run`, from views and labels in any form that an estimator takes."""
    views = (Xs if isinstance(Xs, MultiView) else MultiView(Xs, present, kinds)).for_fit()
    naming, (n_samples, n_views) = views.naming, views.present.shape
    labels, class_names = None, np.array([])
    if y is not None:
        given, known = read_labels(y, n_samples, naming)
        labels = np.full(n_samples, UNLABELLED)
        class_names, labels[known] = np.unique(given, return_inverse=True)
    return PairedData(
        views=[X.copy() for X in views.matrices],
        view_names=naming.views or tuple(f"X{view + 1}" for view in range(n_views)),
        present=views.present,
        labels=labels,
        class_names=tuple(map(str, class_names)),
        ids=row_numbers(n_samples) if naming.ids is None else tuple(map(str, naming.ids)),
        kinds=views.kinds,
    ).hide(views.present)
