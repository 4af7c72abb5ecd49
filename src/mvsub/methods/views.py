"""Paired views as a method receives them: checked once, in floating point, gaps marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from mvsub.kinds import Kind, erase, settle_kinds
from mvsub.numerics.arrays import Mask, Matrix
from mvsub.view_list import ViewList, kinds_of


class Layout(TypedDict):
    """What a fit remembers of its views to read new samples alike. It is plain, to be saved.

    `unseen` marks, for a graph, the columns of the fitted samples that lacked it.
    """

    kinds: tuple[Kind, ...]
    unseen: list[Mask | None]


@dataclass(frozen=True)
class Views:
    """One float64 matrix per view, dense or CSR, which a method must not change in place.

    Attributes:
        present: `present[i, v]` says whether sample i has view v. Rows that are absent hold zeros,
            and so do their columns in a graph.
        kinds: "features", "counts" or "graph" for each view. A graph has a column for each fitted
            sample, so it is square in a fit. It may be directed, weighted or dense.
    """

    matrices: list[Matrix]
    present: Mask
    kinds: tuple[Kind, ...] = ()

    def __post_init__(self) -> None:
        if not self.kinds:
            object.__setattr__(self, "kinds", settle_kinds(self.matrices, self.present))

    @property
    def n_samples(self) -> int:
        return len(self.present)

    @property
    def widths(self) -> list[int]:
        return [X.shape[1] for X in self.matrices]

    def layout(self) -> Layout:
        return {"kinds": self.kinds, "unseen": _unseen_columns(self.kinds, self.present)}

    def as_list(self) -> ViewList:
        """The views as the next step takes them, with NaN in the absent rows of dense ones."""
        pairs = zip(self.matrices, ~self.present.T, strict=True)
        return ViewList((erase(X, absent, blank=np.nan) for X, absent in pairs), self.kinds)


def check_views(Xs: Any, present: Any = None) -> Views:
    """Validate a list of (n, d_v) matrices, in which a row of NaN is a missing view."""
    matrices, mask = _read(Xs, present)
    kinds = settle_kinds(matrices, mask, kinds_of(Xs))
    return _cleaned(Views(matrices, mask, kinds), _unseen_columns(kinds, mask))


def check_new_views(Xs: Any, present: Any, widths: Sequence[int], layout: Layout | None) -> Views:
    """Validate new samples for a fitted model. One saved in format 1 may have no `layout`."""
    layout = layout or {"kinds": ("features",) * len(widths), "unseen": [None] * len(widths)}
    views = Views(*_read(Xs, present), layout["kinds"])
    check_widths(views, widths)
    return _cleaned(views, layout["unseen"])


def check_widths(views: Views, fitted: Sequence[int]) -> None:
    """Refuse new samples whose views are not those that a model was fitted on."""
    if views.widths != list(fitted):
        graphs = " A graph needs a column for each fitted sample." * ("graph" in views.kinds)
        raise ValueError(
            f"The model was fitted on views with {list(fitted)} features, but these have "
            f"{views.widths}. Pass the same views in the same order.{graphs}"
        )


def _read(Xs: Any, present: Any) -> tuple[list[Matrix], Mask]:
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
    return matrices, mask & ~np.column_stack([_nan_rows(X) for X in matrices])


def _unseen_columns(kinds: Sequence[Kind], present: Mask) -> list[Mask | None]:
    return [~rows if kind == "graph" else None for kind, rows in zip(kinds, present.T, strict=True)]


def _cleaned(views: Views, unseen: Sequence[Mask | None]) -> Views:
    parts = zip(views.matrices, ~views.present.T, unseen, strict=True)
    matrices = [erase(X, rows, columns) for X, rows, columns in parts]
    for index, X in enumerate(matrices):
        _check_finite(X, index)
    if (blank := np.flatnonzero(~views.present.any(axis=1))).size:
        raise ValueError(
            f"{blank.size} samples are NaN or missing in every view (the first is row {blank[0]}). "
            "Remove them."
        )
    return Views(matrices, views.present, views.kinds)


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


def _check_finite(X: Matrix, index: int) -> None:
    values = X if isinstance(X, np.ndarray) else X.data
    if stray := np.count_nonzero(~np.isfinite(values)):
        raise ValueError(
            f"View {index} has {stray} NaN or infinite cells in rows that also hold numbers. "
            "Fill them in, or set the whole row to NaN to mark that view as missing."
        )
