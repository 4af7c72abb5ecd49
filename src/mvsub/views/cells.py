"""The values in a view: rows that stand for a missing view, bad cells, and their range.

A bad cell is a NaN or infinite one in a row that also holds numbers. Each function takes a dense
or a CSR matrix.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix
from mvsub.views.kinds import is_mostly_zero
from mvsub.views.rules import DataError

# Solvers form up to fourth powers and their sums, which stay well within double precision here.
# Those that work in single precision scale their input first.
LARGEST, SMALLEST = 1e50, 1e-50

# A row could as well have been zero if it has this few entries, or this share of the usual length.
_FEW_ENTRIES, _SHORT = 2, 0.1
# Rows of zeros are data if such rows make up this share of the view, or a tenth as many as they do.
_USUAL_SHARE = 0.05
_MOST_SHORT_TEXTS = 0.25
# With no more columns of 0 and 1 than this, a row of zeros is one pattern among few.
_NARROW = 10
_FEW_EMPTY, _EMPTY_SHARE = 2, 0.02
_ROWS_TO_JUDGE = 2000


def stored(X: Matrix) -> Array:
    """The values that X holds: all of them if it is dense."""
    return X if isinstance(X, np.ndarray) else X.data


def nan_rows(X: Matrix) -> Mask:
    if not isinstance(X, np.ndarray):
        rows = np.diff(X.indptr) == X.shape[1]  # Any other row has a zero.
        full = X[rows]
        rows[rows] = _count_per_row(full, np.isnan(full.data)) == X.shape[1]
        return rows
    rows = np.asarray(np.isnan(X[:, :1]).all(axis=1))
    rows[rows] = np.isnan(X[rows]).all(axis=1)
    return rows


def present_rows(matrices: Sequence[Matrix], positions: Sequence[Indices] | None = None) -> Mask:
    """(n_samples, n_views): the rows that are not all NaN, of those that a view's table had."""
    present = ~np.column_stack([nan_rows(X) for X in matrices])
    for view, rows in enumerate(positions or ()):
        present[:, view] &= np.bincount(rows, minlength=len(present)) > 0
    return present


def zero_rows(X: Matrix) -> Mask:
    if not isinstance(X, np.ndarray):
        return np.diff(X.indptr) == 0 if X.data.all() else _count_per_row(X, X.data != 0) == 0
    rows = np.asarray(~X[:, :1].any(axis=1))
    rows[rows] = ~X[rows].any(axis=1)
    return rows


def zeros_mean_missing(X: Matrix, others: Mask, n_zero: int) -> bool:
    """Whether `n_zero` rows of zeros are too unlike the `others` to be data.

    Where zeros are data, as in a narrow 0/1 view, a graph with isolated nodes or the colours of
    dark pixels, rows that are nearly zero are common too. A few empty rows are also data in any
    view that is mostly zero, such as text.
    """
    rows = np.flatnonzero(others)
    if not rows.size:
        return False
    sample = X[rows[:: 1 + len(rows) // _ROWS_TO_JUDGE]]
    values, width, odds = stored(sample), X.shape[1], n_zero / len(rows)
    n_entries = _count_per_row(sample, values != 0)
    if width <= _NARROW and np.isin(values, (0, 1)).all():
        return False
    # Where no cell is ever exactly 0, a whole row is not. An amount or two may be, such as a dose.
    if (n_entries == width).all() and width > (1 if (values < 0).any() else _FEW_ENTRIES):
        return True

    with np.errstate(invalid="ignore", over="ignore"):
        lengths = np.sqrt(np.nan_to_num((sample * sample).sum(axis=1), nan=np.inf, posinf=np.inf))
    is_short = (lengths < _SHORT * np.median(lengths)) & np.isfinite(np.median(lengths))
    nearly_zero = np.mean((n_entries <= _FEW_ENTRIES) | is_short)
    if is_mostly_zero(sample):
        # Short texts are common, but empty ones are not twice as common as all those together.
        is_excess = bool(nearly_zero <= min(_MOST_SHORT_TEXTS, odds / 2))
        return is_excess and not are_few(n_zero, len(rows))
    if nearly_zero > min(_USUAL_SHARE, odds / 10):
        return False
    return not (_holds_counts(sample) and are_few(n_zero, len(rows)))


def are_few(n_zero: int, n_others: int) -> bool:
    """Whether there are no more rows of zeros than real collections have empty documents."""
    return n_zero <= max(_FEW_EMPTY, _EMPTY_SHARE * (n_others + n_zero))


def bad_rows(X: Matrix, present: Mask) -> Mask:
    """Which of the present rows have a bad cell."""
    with np.errstate(invalid="ignore", over="ignore"):
        if not isinstance(X, np.ndarray) and np.isfinite(X.data @ X.data):
            return np.zeros_like(present)
        rows = present & ~np.isfinite(X.sum(axis=1))
    if rows.any():  # A sum may also have overflowed.
        suspects = X[rows]
        rows[rows] = _count_per_row(suspects, ~np.isfinite(stored(suspects))) > 0
    return rows


def column_means(X: Matrix, present: Mask) -> Array:
    """The mean of each column's finite cells in the present rows; 0 if it has none."""
    if isinstance(X, np.ndarray) and not bad_rows(X, present).any():
        return X.sum(axis=0, where=present[:, None], dtype=np.float64) / max(present.sum(), 1)
    is_good = np.isfinite(stored(X))
    n_good = present.sum() - present @ _like(X, ~is_good).astype(float)
    return (present @ _like(X, np.where(is_good, stored(X), 0))) / np.maximum(n_good, 1)


def filled(X: Matrix, rows: Mask, fillers: Array) -> Matrix:
    """A copy of X in which each bad cell of these rows holds its column's filler."""
    X = X.copy()
    if isinstance(X, np.ndarray):
        np.copyto(X, fillers, where=~np.isfinite(X) & rows[:, None])
    else:
        is_bad = ~np.isfinite(X.data) & np.repeat(rows, np.diff(X.indptr))
        X.data[is_bad] = fillers[X.indices[is_bad]]
    return X


def check_magnitude(X: Matrix, name: str, *, is_training: bool, rows: Mask | None = None) -> None:
    """Refuse finite values that would overflow, or training data that would underflow throughout.

    New samples may be as small as they like: beside the training data, they are zero. Of a dense
    matrix, only the given `rows` count.
    """
    values = stored(X)
    where = rows[:, None] if rows is not None and values is X and not rows.all() else np.True_
    size = max(
        float(values.max(initial=0, where=where)), -float(values.min(initial=0, where=where))
    )
    if size > LARGEST:
        raise DataError(
            f"{name} has values as large as {size:.1e}, and the methods' arithmetic overflows "
            f"above {LARGEST:.0e}. Rescale it or take logarithms; if such a value marks a gap, "
            "write NaN instead."
        )
    if is_training and 0 < size < SMALLEST:
        raise DataError(
            f"{name} has no value larger than {size:.1e}, and the methods' arithmetic underflows "
            f"below {SMALLEST:.0e}. Rescale it."
        )


def _holds_counts(X: Matrix) -> bool:
    """Whether it holds whole numbers of which 0 is a usual one, as answers of yes and no are."""
    values = stored(X)
    share_zero = 1 - np.count_nonzero(values) / (X.shape[0] * X.shape[1])
    return share_zero > 1 / 3 and bool((values == np.rint(values)).all())


def _count_per_row(X: Matrix, flags: Mask) -> NDArray[np.int64]:
    """`flags` has an entry for each stored value."""
    return _like(X, flags).sum(axis=1)


def _like(X: Matrix, entries: NDArray[Any]) -> Matrix:
    """An entry for each stored value, laid out as X is."""
    if isinstance(X, np.ndarray):
        return entries
    return sparse.csr_array((entries, X.indices, X.indptr), shape=X.shape)
