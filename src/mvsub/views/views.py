"""Paired views as a method receives them: checked once, in floating point, gaps marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense
from mvsub.views.alignment import NOWHERE, as_names, columns_for, find, go_by_position
from mvsub.views.alignment import aligned as in_sample_order
from mvsub.views.bad_cells import column_means
from mvsub.views.categories import with_fitted_levels
from mvsub.views.cells import BadCells, treat_strays
from mvsub.views.kinds import Kind, erase, settle_kinds
from mvsub.views.magnitudes import check_magnitude
from mvsub.views.multi_view import MultiView
from mvsub.views.paired import GivenViews, as_view_list, read_views
from mvsub.views.view_list import Naming, ViewList


class Layout(TypedDict, total=False):
    """What a fit remembers of its views to read new samples alike. It is plain, to be saved.

    `unseen` marks, for a graph, the columns of the fitted samples that lacked it. `categorical`
    and `bad_cells` are there if a MultiView asked for them, and `means` if it asked for those.
    """

    names: tuple[str, ...]
    kinds: tuple[Kind, ...]
    columns: tuple[tuple[str, ...] | None, ...]
    unseen: list[Mask | None]
    is_sparse: list[bool | None]
    categorical: tuple[tuple[str, ...], ...]
    bad_cells: BadCells
    means: list[Array]


@dataclass(frozen=True)
class Views:
    """One float64 matrix per view, dense or CSR, which a method must not change in place.

    Attributes:
        present: `present[i, v]` says whether sample i has view v. Rows that are absent hold zeros,
            and so do their columns in a graph.
        kinds: "features", "counts" or "graph" for each view. A graph has a column for each fitted
            sample, so it is square in a fit. It may be directed, weighted or dense.
        naming: The ids, and the names of views and columns. The runner gives none, since row
            numbers would betray a file's order.
        treatment: What was done to the cells, which new samples need too.
        aligned: (n_samples,); True where a row's views are known to belong to one sample. In the
            other rows, any view but the first may be another sample's. None if the fit was not
            told.
    """

    matrices: list[Matrix]
    present: Mask
    kinds: tuple[Kind, ...] = ()
    naming: Naming = field(default_factory=Naming)
    treatment: Layout = field(default_factory=Layout)
    aligned: Mask | None = None

    def __post_init__(self) -> None:
        if not self.kinds:
            object.__setattr__(self, "kinds", settle_kinds(self.matrices, self.present))

    @property
    def n_samples(self) -> int:
        return len(self.present)

    @property
    def widths(self) -> list[int]:
        return [X.shape[1] for X in self.matrices]

    @property
    def precision(self) -> np.dtype[Any]:
        return np.result_type(*(X.dtype for X in self.matrices))

    def rows(self, rows: Indices | slice) -> "Views":
        """These samples, unnamed. A graph keeps a column for every fitted sample."""
        aligned = None if self.aligned is None else self.aligned[rows]
        matrices = [X[rows] for X in self.matrices]
        return Views(matrices, self.present[rows], self.kinds, aligned=aligned)

    def layout(self) -> Layout:
        return {
            "names": self.naming.views,
            "kinds": self.kinds,
            "columns": self.naming.columns,
            "unseen": _unseen_columns(self.kinds, self.present),
            "is_sparse": [sparse.issparse(X) for X in self.matrices],
            **self.treatment,
        }

    def as_list(self) -> ViewList:
        """The views as the next step takes them, with NaN in the absent rows of dense ones."""
        return as_view_list(self.matrices, self.present, self.kinds, self.naming)


def check_views(Xs: Any, present: Any = None, aligned: Any = None, *, lean: bool = False) -> Views:
    """Validate the views of a fit, in which a row of NaN is a missing view.

    `lean` makes no copy of dense features: float32 stays, and absent rows may hold anything.
    """
    if isinstance(Xs, MultiView):
        given = Xs.for_fit().hiding(present)
    else:
        given = read_views(Xs, present, keep_single=lean).settled()
    if (unused := np.flatnonzero(~given.present.any(axis=0))).size:
        raise ValueError(f"{given.title(unused[0])} is missing for every sample. Leave it out.")
    treatment = Layout()
    if any(given.categorical):
        treatment["categorical"] = given.categorical
    if given.bad_cells != "refuse":
        treatment["bad_cells"] = given.bad_cells
    if given.bad_cells == "mean":
        treatment["means"] = list(map(column_means, given.matrices, given.present.T))
    unseen = _unseen_columns(given.kinds, given.present)
    views = _checked(given, unseen, treatment.get("means"), is_training=True, lean=lean)
    return replace(views, treatment=treatment, aligned=_checked_alignment(aligned, views))


def _checked_alignment(aligned: Any, views: Views) -> Mask | None:
    if aligned is None:
        return None
    mask = np.asarray(in_sample_order(aligned, views.naming, "aligned"))
    if mask.shape != (views.n_samples,) or not np.isin(mask, (0, 1)).all():
        raise ValueError(
            f"aligned must be true or false for each sample, so of shape ({views.n_samples},); "
            f"this one has shape {mask.shape}."
        )
    return mask.astype(bool)


def check_new_views(
    Xs: Any, present: Any, widths: Sequence[int], layout: Layout | None, *, lean: bool = False
) -> Views:
    """Validate new samples for a fitted model. One saved in format 1 has no `layout`."""
    layout = _bare_layout(len(widths)) | (layout or Layout())
    names = layout["names"] or as_names(range(len(widths)))
    categorical = dict(zip(names, layout["categorical"], strict=True))
    given = _in_fitted_order(
        read_new_views(Xs, present, categorical, keep_single=lean), layout["names"]
    )
    if given.bad_cells == "refuse":
        given = replace(given, bad_cells=layout["bad_cells"])
    if len(given.matrices) == len(widths):
        matrices = [
            _stored_alike(_with_fitted_columns(given, view, width, layout), is_sparse)
            for view, (width, is_sparse) in enumerate(zip(widths, layout["is_sparse"], strict=True))
        ]
        given = replace(given, matrices=matrices)
    naming = replace(given.naming, columns=layout["columns"])
    given = replace(given, kinds=layout["kinds"], naming=naming)
    check_widths(Views(given.matrices, given.present, given.kinds), widths)
    return _checked(given, layout["unseen"], layout.get("means"), is_training=False, lean=lean)


def read_new_views(
    Xs: Any,
    present: Any = None,
    categorical: Mapping[str, Sequence[str]] | None = None,
    *,
    keep_single: bool = False,
) -> GivenViews:
    if isinstance(Xs, MultiView):
        return Xs.for_prediction().hiding(present)
    return read_views(Xs, present, categorical, keep_single=keep_single)


def check_widths(views: Views, fitted: Sequence[int]) -> None:
    """Refuse new samples whose views are not those that a model was fitted on."""
    if views.widths != list(fitted):
        graphs = " A graph needs a column for each fitted sample." * ("graph" in views.kinds)
        raise ValueError(
            f"The model was fitted on views with {list(fitted)} features, but these have "
            f"{views.widths}. Pass the same views in the same order, with None for an absent one."
            f"{graphs}"
        )


def _bare_layout(n_views: int) -> Layout:
    plain: Kind = "features"
    return {
        "names": (),
        "kinds": (plain,) * n_views,
        "columns": (None,) * n_views,
        "unseen": [None] * n_views,
        "is_sparse": [None] * n_views,
        "categorical": ((),) * n_views,
        "bad_cells": "refuse",
    }


def _in_fitted_order(given: GivenViews, fitted: tuple[str, ...]) -> GivenViews:
    """Views by name, if both the fit and the new samples name them. One left out is absent."""
    names = given.naming.views
    if not (names and fitted):
        return given
    if unknown := [name for name in names if name not in fitted]:
        raise ValueError(
            f"The model was fitted on the views {', '.join(fitted)}, and has no {unknown[0]!r}. "
            "Give the same views, named alike."
        )
    # NOWHERE picks the absent view that is appended here.
    order = find(fitted, names, "Xs")
    matrices = [*given.matrices, np.empty((len(given.present), 0))]
    columns = [*given.naming.columns, None]
    return replace(
        given,
        matrices=[matrices[view] for view in order],
        present=np.pad(given.present, ((0, 0), (0, 1)))[:, order],
        naming=replace(given.naming, views=fitted, columns=tuple(columns[view] for view in order)),
    )


def _with_fitted_columns(given: GivenViews, view: int, width: int, layout: Layout) -> Matrix:
    X, title, unseen = given.matrices[view], given.title(view), layout["unseen"][view]
    names: Sequence[str] | None
    names, fitted = given.naming.columns[view], layout["columns"][view]
    if X.shape[1] == 0:
        return sparse.csr_array((X.shape[0], width))
    if unseen is not None and names and fitted and not go_by_position(names, fitted):
        columns = find(fitted, names, title)
        if (lacking := np.flatnonzero((columns == NOWHERE) & ~unseen)).size:
            raise ValueError(
                f"{title} is a graph, which needs a column for each fitted sample, but it has none "
                f"for {lacking.size} of them (the first is {fitted[lacking[0]]!r}). Add them."
            )
        return X[:, columns]
    if names and fitted:
        X, names = with_fitted_levels(X, names, fitted, layout["categorical"][view], title)
    order = columns_for(names, fitted, title)
    return X if order is None else X[:, order]


def _stored_alike(X: Matrix, is_sparse: bool | None) -> Matrix:
    """As in the fit, since a step may treat the two forms differently: only dense is centred."""
    if is_sparse is None:
        return X
    return sparse.csr_array(X) if is_sparse else dense(X)


def _unseen_columns(kinds: Sequence[Kind], present: Mask) -> list[Mask | None]:
    return [~rows if kind == "graph" else None for kind, rows in zip(kinds, present.T, strict=True)]


def _checked(
    given: GivenViews,
    unseen: Sequence[Mask | None],
    means: Sequence[Array] | None,
    *,
    is_training: bool,
    lean: bool,
) -> Views:
    parts = zip(given.matrices, ~given.present.T, unseen, strict=True)
    matrices = [
        X if lean and isinstance(X, np.ndarray) and columns is None else erase(X, rows, columns)
        for X, rows, columns in parts
    ]
    matrices, present = treat_strays(matrices, given.present, given.bad_cells, means)
    if (present != given.present).any():
        matrices = [erase(X, rows) for X, rows in zip(matrices, ~present.T, strict=True)]
        given = replace(given, present=present)
    for view, (X, rows) in enumerate(zip(matrices, given.present.T, strict=True)):
        if not np.isfinite(extremes := _extremes(X, rows)).all():
            _refuse_strays(X[rows], given.title(view))
        check_magnitude(extremes, given.title(view), is_training=is_training)
    if (blank := np.flatnonzero(~given.present.any(axis=1))).size:
        ids = given.naming.ids
        first = f"row {blank[0]}" if ids is None else ids[blank[0]]
        raise ValueError(
            f"{blank.size} samples are NaN or missing in every view (the first is {first}). "
            "Remove them."
        )
    return Views(matrices, given.present, given.kinds, given.naming)


def _extremes(X: Matrix, rows: Mask) -> Array:
    """The least and greatest of 0 and the values in these rows; NaN if there is one."""
    values, where = (X, rows[:, None]) if isinstance(X, np.ndarray) else (X.data, np.True_)
    return np.array([values.min(initial=0, where=where), values.max(initial=0, where=where)])


def _refuse_strays(X: Matrix, title: str) -> None:
    values = X if isinstance(X, np.ndarray) else X.data
    if stray := np.count_nonzero(~np.isfinite(values)):
        raise ValueError(
            f"{title} has {stray} NaN or infinite cells in rows that also hold numbers. "
            "Fit on mvsub.MultiView(Xs, bad_cells='mean'), which fills them in new samples too, or "
            "choose 'zero' or 'missing' there. Only a whole row of NaN is a missing view."
        )
