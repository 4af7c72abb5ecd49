"""Samples in one feature space, as the recognisers and their preprocessing take them."""

from typing import Any

import numpy as np
from sklearn.utils.validation import validate_data

from mvsub.numerics.arrays import Array
from mvsub.views.annotated import is_annotated
from mvsub.views.categories import text_columns
from mvsub.views.cells import check_magnitude
from mvsub.views.indexes import index_of, rows_for
from mvsub.views.names import columns_of, find_columns
from mvsub.views.reading import unnamed
from mvsub.views.rules import DataError


def training_samples(estimator: Any, X: Any, *, fewest: int = 1) -> Array:
    """X as a checked float64 array. The estimator remembers its columns."""
    X = _as_table(X)
    columns = columns_of(X)
    if texts := text_columns(X):
        raise DataError(
            f"X has text in the column {texts[0]!r}. Drop it, or put scikit-learn's OneHotEncoder "
            "before this step with make_column_transformer."
        )
    X = validate_data(estimator, unnamed(X), dtype=np.float64, ensure_min_samples=fewest)
    check_magnitude(X, "X", is_training=True)
    estimator.columns_ = columns
    return X


def new_samples(estimator: Any, X: Any) -> Array:
    """X as a checked float64 array, with a DataFrame's columns in their fitted order."""
    X = _as_table(X)
    # A subclass with a `fit` of its own has at most scikit-learn's own record of the names.
    fitted = getattr(estimator, "columns_", getattr(estimator, "feature_names_in_", None))
    fitted = None if fitted is None else tuple(fitted)
    if (columns := find_columns(fitted, columns_of(X), "X")) is not None:
        X = X.iloc[:, columns]
    if fitted and columns_of(X) and hasattr(estimator, "feature_names_in_"):
        # They are matched, but scikit-learn would mind another letter case.
        X = X.set_axis(fitted, axis=1) if X.shape[1] == len(fitted) else X
    X = validate_data(estimator, unnamed(X), dtype=np.float64, reset=False)
    check_magnitude(X, "X", is_training=False)
    return X


def check_same_order(X: Any, y: Any) -> None:
    """For a step that returns an array, after which a Pipeline could no longer match y to X."""
    if rows_for(y, index_of(X), "y") is not None:
        raise DataError(
            "X and y list their ids differently, and this step does not pass the ids on. Match "
            "them first, with y.reindex(X.index)."
        )


def _as_table(X: Any) -> Any:
    """These methods need dense samples, so an AnnData becomes its DataFrame."""
    return X.to_df() if is_annotated(X) and not hasattr(X, "mod") else X
