"""Labels in any container, with every spelling of "unlabelled"."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import accuracy_score

from mvsub.numerics.arrays import Mask
from mvsub.views.alignment import NOWHERE, aligned, rows_for
from mvsub.views.view_list import Naming

UNLABELLED = -1

# What NumPy and pandas make of a missing value in an array of text. "None" and "NA" may be classes.
_BLANK = ("", "nan", "NaN", "<NA>")
_MINUS_ONE = (UNLABELLED, "-1", "-1.0")


def read_labels(
    y: Any, n_samples: int, naming: Naming, *, minus_one_is_a_class: bool = False
) -> tuple[NDArray[Any], Mask]:
    """The labels of the samples that have one, and which samples those are.

    A Series is matched by its index, and a sample that it lacks is unlabelled.
    """
    rows = rows_for(y, naming, "y")
    values = _as_vector(y)
    if values.ndim != 1 or (rows is None and len(values) != n_samples):
        raise ValueError(
            f"y must hold one label for each of the {n_samples} samples, but has shape "
            f"{values.shape}. Mark an unlabelled sample with None."
        )
    known = ~_is_unlabelled(values, () if minus_one_is_a_class else _MINUS_ONE)
    if np.ma.isMaskedArray(y):
        known &= ~np.ma.getmaskarray(y).ravel()
    if rows is not None:
        values, known = values[rows], known[rows] & (rows != NOWHERE)
    given = values[known] if values.dtype.kind in "biu" else np.array(values[known].tolist())
    if given.dtype.kind == "f" and not (np.isfinite(given) & (given == given.round())).all():
        raise ValueError("y is continuous: it holds fractions or infinities. Give classes.")
    return given, known


def labelled_accuracy(
    found: NDArray[Any], y: Any, naming: Naming, weights: Any, *, minus_one_is_a_class: bool = False
) -> float:
    """The share of right predictions among the samples that y labels."""
    truth, known = read_labels(y, len(found), naming, minus_one_is_a_class=minus_one_is_a_class)
    if not known.any():
        raise ValueError("y labels none of these samples, so there is nothing to score.")
    if weights is not None:
        weights = np.asarray(aligned(weights, naming, "sample_weight"))[known]
    return float(accuracy_score(truth, np.asarray(found)[known], sample_weight=weights))


def _as_vector(y: Any) -> NDArray[Any]:
    # Otherwise as objects, so that a NaN among strings stays a number, and whole numbers whole.
    is_numeric = isinstance(getattr(y, "dtype", None), np.dtype) and y.dtype.kind in "biuf"
    values = np.asarray(y, dtype=None if is_numeric else object)
    return values[:, 0] if values.shape[1:] == (1,) else values


def _is_unlabelled(values: NDArray[Any], marks: tuple[object, ...]) -> Mask:
    if values.dtype != object:
        return np.isnan(values) | ((values == UNLABELLED) & bool(marks))
    import pandas as pd  # Slow to import, and the runner's labels are numbers.

    cells = pd.Series(values, dtype=object)
    return (cells.isna() | cells.isin(_BLANK + marks)).to_numpy()
