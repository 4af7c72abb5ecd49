"""Columns that only recode the labels, and would hand a method the answer."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from mvsub.numerics.arrays import Indices, Mask, Matrix, dense
from mvsub.views.cells import stored
from mvsub.views.names import listing, numbered_columns
from mvsub.views.rules import DataError
from mvsub.views.views import Views, capitalised

# How unlikely it must be that one of the columns would follow the labels by luck.
_CHANCE = 1e-3
_ROWS_AT_A_TIME = 64


def without_label_copies(views: Views, labels: Indices) -> Views:
    """The views without such columns, or views that hold nothing else. -1 is unlabelled.

    A copy is a column with one value for each class, or a set of one-hot columns.
    """
    rules = views.rules
    if rules.label_copies == "keep":
        return views
    n_classes = len(np.unique(labels[labels >= 0]))
    n_columns = sum(map(partial(_count_discrete, n_classes), views.matrices, views.present.T))
    matrices, columns, kept_views = list(views.matrices), list(views.columns), []
    found = []
    for view, X in enumerate(views.matrices):
        is_copy = np.zeros(X.shape[1], dtype=bool)
        if views.kinds[view] != "graph":
            is_copy = _copies(X, views.present[:, view], labels, n_columns)
        if not is_copy.all():
            kept_views.append(view)
        if not is_copy.any():
            continue
        names = np.array(columns[view] or numbered_columns(X.shape[1]))
        what = capitalised(views.title(view))
        if not is_copy.all():
            what = f"In {views.title(view)}, {listing(names[is_copy])}"
            matrices[view], columns[view] = X[:, ~is_copy], tuple(names[~is_copy].tolist())
        found.append(what)
    if not views.names and 0 < len(kept_views) < len(matrices):
        view = min(set(range(len(matrices))) - set(kept_views))
        raise DataError(
            f"{capitalised(views.title(view))} only recodes the labels. Leave it out, or if it is "
            f"a measurement, {rules.cure('label_copies', 'keep')}."
        )
    if not kept_views:
        raise DataError(
            "The views hold nothing but the labels in another code. Give the measurements, or "
            f"{rules.cure('label_copies', 'keep')}."
        )
    for what in found:
        rules.warn(
            f"{what} only recodes the labels, and is left out. If it is a measurement, "
            f"{rules.cure('label_copies', 'keep')}."
        )
    return replace(views, matrices=matrices, columns=tuple(columns)).select(kept_views)


def _count_discrete(n_classes: int, X: Matrix, present: Mask) -> int:
    """How many columns have so few values that they could follow the classes by luck."""
    if sparse.issparse(X):
        return int(X.shape[1])
    ordered = np.sort(X[np.flatnonzero(present)[:_ROWS_AT_A_TIME]], axis=0)
    return int(((ordered[1:] > ordered[:-1]).sum(axis=0) <= n_classes).sum())


def _copies(X: Matrix, present: Mask, labels: Indices, n_columns: int) -> Mask:
    is_copy = np.zeros(X.shape[1], dtype=bool)
    rows = np.flatnonzero(present & (labels >= 0))
    _, first, codes, sizes = np.unique(
        labels[rows], return_index=True, return_inverse=True, return_counts=True
    )
    n_classes = len(sizes)
    # The chance that a shuffled column of the same values would still follow the classes.
    log_chance = gammaln(n_classes + 1) + gammaln(sizes + 1).sum() - gammaln(len(rows) + 1)
    if n_classes < 2 or log_chance + np.log(max(n_columns, 1)) > np.log(_CHANCE):
        return is_copy

    by_class = dense(X[rows[first]])
    # A copy may have gaps, so a class's value is that of any sample that has one.
    for column in np.flatnonzero(np.isnan(by_class).any(axis=0)).tolist():
        np.fmax.at(by_class[:, column], codes, dense(X[:, [column]])[rows, 0])
    candidates = np.flatnonzero(by_class.max(axis=0) > by_class.min(axis=0))
    start = 0
    # In growing runs of rows, since the first few rule out nearly every column.
    while candidates.size and start < len(rows):
        run = slice(start, 2 * start + _ROWS_AT_A_TIME)
        values = dense(
            X[rows[run]][:, candidates] if sparse.issparse(X) else X[np.ix_(rows[run], candidates)]
        )
        fits = (values == by_class[:, candidates][codes[run]]) | np.isnan(values)
        candidates = candidates[fits.all(axis=0)]
        start = run.stop

    indicators: dict[int, int] = {}
    for column in candidates.tolist():
        distinct, counts = np.unique(by_class[:, column], return_counts=True)
        values = dense(X[:, [column]])[:, 0]
        # The unlabelled samples may have a code of their own, but not a measurement's many values.
        if len(np.unique(values[present])) > n_classes + 1 or np.isnan(values[rows]).mean() > 0.5:
            continue
        if len(distinct) == n_classes:
            is_copy[column] = True
        elif len(distinct) == 2 and counts.min() == 1:
            indicators[column] = int(np.argmax(by_class[:, column] == distinct[counts.argmin()]))
    # One word may well occur in just one class. One-hot columns cover all classes, or all but one.
    if len(set(indicators.values())) >= n_classes - 1:
        is_copy[list(indicators)] = True
        # Any other columns may be those of classes that have no samples.
        is_copy |= not stored(X[present][:, ~is_copy]).any()
    return is_copy
