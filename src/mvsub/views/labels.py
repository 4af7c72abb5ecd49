"""The labels that an estimator is given, in any container."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import accuracy_score

from mvsub.numerics.arrays import Mask
from mvsub.views.indexes import in_sample_order, index_of, rows_for
from mvsub.views.marks import UNLABELLED, word_marks
from mvsub.views.names import NOWHERE
from mvsub.views.rules import DataError
from mvsub.views.views import Views

# What NumPy and pandas make of a missing value in an array of text.
_BLANK = ("", "nan", "NaN", "<NA>")
_MINUS_ONE = (UNLABELLED, "-1", "-1.0")


def read_labels(
    y: Any, samples: Any, *, minus_one_is_a_class: bool = False, words_are_classes: bool = False
) -> tuple[NDArray[Any], Mask]:
    """The labels of the samples that have one, and which samples those are.

    Args:
        y: A label for each sample. A Series is matched by its index, and a sample that it lacks
            is unlabelled.
        samples: `Views`, or anything else with a row for each sample and perhaps an index.
        minus_one_is_a_class: Otherwise -1 means unlabelled.
        words_are_classes: Otherwise a word such as "unknown" means unlabelled.
    """
    if isinstance(samples, Views):
        n_samples = samples.n_samples
        rows = rows_for(y, samples.ids, "y", is_merged=samples.is_merged, rules=samples.rules)
    else:
        n_samples, rows = len(samples), rows_for(y, index_of(samples), "y")
    values = _as_vector(y)
    if values.ndim != 1 or (rows is None and len(values) != n_samples):
        raise DataError(
            f"y must hold one label for each of the {n_samples} samples, but has shape "
            f"{values.shape}. Mark an unlabelled sample with None."
        )
    known = ~_is_unlabelled(values, minus_one_is_a_class, words_are_classes)
    if np.ma.isMaskedArray(y):
        known &= ~np.ma.getmaskarray(y).ravel()
    if rows is not None:
        values, known = values[rows], known[rows] & (rows != NOWHERE)
    given = values[known] if values.dtype.kind in "biu" else np.array(values[known].tolist())
    if given.dtype.kind == "f" and not (np.isfinite(given) & (given == given.round())).all():
        raise DataError("y is continuous: it holds fractions or infinities. Give classes.")
    return given, known


def labelled_accuracy(
    found: NDArray[Any], y: Any, samples: Any, weights: Any, *, minus_one_is_a_class: bool = False
) -> float:
    """The share of right predictions among the `samples` that y labels."""
    truth, known = read_labels(y, samples, minus_one_is_a_class=minus_one_is_a_class)
    if not known.any():
        raise DataError("y labels none of these samples, so there is nothing to score.")
    if weights is not None:
        if isinstance(samples, Views):
            weights = samples.in_order(weights, "sample_weight")
        else:
            weights = in_sample_order(weights, index_of(samples), "sample_weight")
        weights = np.asarray(weights)[known]
    return float(accuracy_score(truth, np.asarray(found)[known], sample_weight=weights))


def _as_vector(y: Any) -> NDArray[Any]:
    # Otherwise as objects, so that a NaN among strings stays a number, and whole numbers whole.
    is_numeric = isinstance(getattr(y, "dtype", None), np.dtype) and y.dtype.kind in "biuf"
    values = np.asarray(y, dtype=None if is_numeric else object)
    return values[:, 0] if values.shape[1:] == (1,) else values


def _is_unlabelled(
    values: NDArray[Any], minus_one_is_a_class: bool, words_are_classes: bool
) -> Mask:
    if values.dtype != object:
        negative = np.unique(values[values < UNLABELLED]).astype(str).tolist()
        codes = [] if words_are_classes else list(map(float, word_marks(negative)))
        codes += [] if minus_one_is_a_class else [UNLABELLED]
        return np.isnan(values) | np.isin(values, codes)
    import pandas as pd  # Slow to import, and the runner's labels are numbers.

    cells = pd.Series(values, dtype=object)
    marks: list[object] = [*_BLANK]
    if not minus_one_is_a_class:
        marks += _MINUS_ONE
    if not words_are_classes:
        marks += word_marks({cell for cell in values if isinstance(cell, str)})
    return (cells.isna() | cells.isin(marks)).to_numpy()
