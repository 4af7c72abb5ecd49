"""Paired views as a method receives them: checked once, in floating point, gaps marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from mvsub.numerics.arrays import Mask, Matrix


@dataclass(frozen=True)
class Views:
    """One float64 matrix per view, dense or CSR, which a method must not change in place.

    `present[i, v]` says whether sample i has view v. Rows that are absent hold zeros.
    """

    matrices: list[Matrix]
    present: Mask

    @property
    def n_samples(self) -> int:
        return len(self.present)

    @property
    def widths(self) -> list[int]:
        return [X.shape[1] for X in self.matrices]


def check_views(Xs: Any, present: Any = None) -> Views:
    """Validate a list of (n, d_v) matrices, in which a row of NaN is a missing view."""
    if sparse.issparse(Xs) or getattr(Xs, "ndim", None) == 2:
        Xs = [Xs]
    if len(Xs) == 0:
        raise ValueError(
            "Xs is empty. Pass a list with one (n_samples, n_features) array per view."
        )
    matrices = [_as_float_matrix(X, index) for index, X in enumerate(Xs)]
    lengths = [X.shape[0] for X in matrices]
    if len(set(lengths)) > 1:
        raise ValueError(
            f"The views have different numbers of samples: {lengths}. Every view needs one row "
            "per sample; write a row of NaN where a sample lacks a view."
        )
    mask = _checked_presence(present, (lengths[0], len(matrices)))
    for index, X in enumerate(matrices):
        mask[:, index] &= ~_nan_rows(X)
        matrices[index] = _zero_absent_rows(X, mask[:, index])
        _check_finite(matrices[index], index)
    if (blank := np.flatnonzero(~mask.any(axis=1))).size:
        raise ValueError(
            f"{blank.size} samples are NaN or missing in every view (the first is row {blank[0]}). "
            "Remove them."
        )
    return Views(matrices, mask)


def check_widths(views: Views, fitted: Sequence[int]) -> None:
    """Refuse new samples whose views are not those that a model was fitted on."""
    if views.widths != list(fitted):
        raise ValueError(
            f"The model was fitted on views with {list(fitted)} features, but these have "
            f"{views.widths}. Pass the same views in the same order."
        )


def _as_float_matrix(X: Any, index: int) -> Matrix:
    try:
        X = check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
    except ValueError as error:
        raise ValueError(
            f"View {index} is not an (n_samples, n_features) matrix of numbers: "
            f"{str(error).splitlines()[0]}"
        ) from None
    return sparse.csr_array(X) if sparse.issparse(X) else X


def _checked_presence(present: Any, shape: tuple[int, int]) -> Mask:
    if present is None:
        return np.ones(shape, dtype=bool)
    mask = np.asarray(present)
    if mask.shape != shape or not np.isin(mask, (0, 1)).all():
        raise ValueError(
            f"present must be true or false for each sample and view, so of shape {shape}; "
            f"this one has shape {mask.shape}."
        )
    return mask.astype(bool)


def _nan_rows(X: Matrix) -> Mask:
    if isinstance(X, np.ndarray):
        return np.isnan(X).sum(axis=1) == X.shape[1]
    nans = sparse.csr_array((np.isnan(X.data), X.indices, X.indptr), shape=X.shape)
    return nans.sum(axis=1) == X.shape[1]


def _zero_absent_rows(X: Matrix, present: Mask) -> Matrix:
    if present.all():
        return X
    if isinstance(X, np.ndarray):
        return np.where(present[:, None], X, 0)
    X = X.copy()
    X.data[np.repeat(~present, np.diff(X.indptr))] = 0
    X.eliminate_zeros()
    return X


def _check_finite(X: Matrix, index: int) -> None:
    values = X if isinstance(X, np.ndarray) else X.data
    if stray := np.count_nonzero(~np.isfinite(values)):
        raise ValueError(
            f"View {index} has {stray} NaN or infinite cells in rows that also hold numbers. "
            "Fill them in, or set the whole row to NaN to mark that view as missing."
        )
