"""Stray cells: NaN or infinite ones in a row that also holds numbers."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

_Matrix: TypeAlias = NDArray[Any] | sparse.csr_array
_Mask: TypeAlias = NDArray[np.bool_]


def stray_rows(X: _Matrix, present: _Mask) -> _Mask:
    """Which of the present rows have such a cell."""
    return (count_per_row(X, ~np.isfinite(stored(X))) > 0) & present


def column_means(X: _Matrix, present: _Mask) -> NDArray[np.float64]:
    """The mean of each column's finite cells in the present rows; 0 if it has none."""
    is_good = np.isfinite(stored(X))
    n_good = present.sum() - present @ _like(X, ~is_good).astype(float)
    return (present @ _like(X, np.where(is_good, stored(X), 0))) / np.maximum(n_good, 1)


def fill_strays(X: _Matrix, fillers: NDArray[Any], present: _Mask) -> None:
    """Give each NaN or infinite cell of the present rows its column's filler, in place."""
    if isinstance(X, np.ndarray):
        np.copyto(X, fillers, where=~np.isfinite(X) & present[:, None])
    else:
        stray = ~np.isfinite(X.data) & np.repeat(present, np.diff(X.indptr))
        X.data[stray] = fillers[X.indices[stray]]


def stored(X: _Matrix) -> NDArray[np.float64]:
    return X if isinstance(X, np.ndarray) else X.data


def count_per_row(X: _Matrix, flags: _Mask) -> NDArray[np.int64]:
    """`flags` has an entry for each stored value."""
    return _like(X, flags).sum(axis=1)


def _like(X: _Matrix, entries: NDArray[Any]) -> _Matrix:
    """An entry for each stored value, laid out as X is."""
    if isinstance(X, np.ndarray):
        return entries
    return sparse.csr_array((entries, X.indices, X.indptr), shape=X.shape)
