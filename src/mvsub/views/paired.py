"""Paired views in any container, as float matrices whose rows are the same samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from mvsub.numerics.arrays import Indices, Mask, Matrix
from mvsub.views.alignment import (
    NOWHERE,
    aligned,
    as_names,
    columns_for,
    columns_of,
    find,
    gather_ids,
    index_of,
    overlap,
)
from mvsub.views.categorical import Categorical, encoded, text_columns
from mvsub.views.cells import BadCells
from mvsub.views.kinds import (
    Kind,
    KindChoice,
    are_names,
    chosen_kinds,
    erase,
    infer_kind,
    settle_kinds,
)
from mvsub.views.view_list import Naming, ViewList, is_described


@dataclass(frozen=True)
class GivenViews:
    """Views with aligned rows and unchecked values. Rows that are absent may hold anything.

    A view given as None has no columns. `indexes` holds each DataFrame's own index, and
    `categorical` its columns that became indicators. `bad_cells` is yet to be applied.
    """

    matrices: list[Matrix]
    present: Mask
    kinds: tuple[Any, ...]
    naming: Naming
    indexes: tuple[Any, ...] = ()
    categorical: tuple[tuple[str, ...], ...] = ()
    bad_cells: BadCells = "refuse"

    def title(self, view: int) -> str:
        return f"View {_titles(self.naming.views, len(self.matrices))[view]}"

    def hiding(self, present: Any) -> Self:
        """Without the rows that a user's `present` marks as absent, if there is one."""
        if present is None:
            return self
        mask = _checked_presence(present, self.naming, self.present.shape)
        return replace(self, present=self.present & mask)

    def settled(self, choice: KindChoice = None) -> Self:
        """With every kind decided, and the columns of each graph in the order of the samples."""
        chosen = chosen_kinds(choice, len(self.matrices), self.naming.views)
        kinds = [new or old for new, old in zip(chosen, self.kinds, strict=True)]
        matrices, columns = list(self.matrices), list(self.naming.columns)
        for view, index in enumerate(self.indexes):
            if index is not None and (graph := self._as_graph(view, kinds[view])) is not None:
                matrices[view], kinds[view] = graph, "graph"
                columns[view] = as_names(self.naming.ids)
        return replace(
            self,
            matrices=matrices,
            kinds=settle_kinds(matrices, self.present, kinds, self.naming.views),
            naming=replace(self.naming, columns=tuple(columns)),
            indexes=(),
        )

    def _as_graph(self, view: int, kind: Kind | None) -> Matrix | None:
        """A DataFrame's columns go by its header if that holds its ids, and else by its rows."""
        X, index, header = self.matrices[view], self.indexes[view], self.naming.columns[view]
        if kind not in (None, "graph") or header is None or X.shape[1] < len(index):
            return None
        own = as_names(index)
        is_headed_by_ids = set(own) <= set(header)
        is_certain = kind == "graph" or (is_headed_by_ids and are_names(own))
        if X.shape[1] > len(own) and not (is_headed_by_ids and is_certain):
            return None
        samples = header if is_headed_by_ids else own
        X = X[:, find(as_names(self.naming.ids), samples, self.title(view))]
        return X if is_certain or infer_kind(X, self.present[:, view]) == "graph" else None


def read_views(
    Xs: Any,
    present: Any = None,
    categorical: Categorical | Mapping[str, Sequence[str]] = None,
    *,
    keep_single: bool = False,
) -> GivenViews:
    """From a list or dict of matrices or DataFrames, a single one, or a `ViewList`.

    A mapping gives the `categorical` columns of each view of a fit, in that fit's order.
    """
    names, items = _unpack(Xs)
    titles = _titles(names, len(items))
    choices = _by_view(categorical, names, len(items))
    items, encodings = zip(*map(encoded, items, choices, titles), strict=True)
    given = {title: X for title, X in zip(titles, items, strict=True) if X is not None}
    ids, is_merged, places = gather_ids({title: index_of(X) for title, X in given.items()})
    placed = {
        title: _placed(_as_float_matrix(X, title, keep_single), rows)
        for (title, X), rows in zip(given.items(), places, strict=True)
    }
    lengths = [X.shape[0] for X, _ in placed.values()]
    if len(set(lengths)) > 1:
        raise ValueError(
            f"The views have different numbers of samples: {lengths}. Every view needs one row "
            "per sample; write a row of NaN where a sample lacks a view."
        )
    absent = np.empty((lengths[0], 0)), np.zeros(lengths[0], dtype=bool)
    matrices, found = zip(*(placed.get(title, absent) for title in titles), strict=True)
    mask = np.column_stack(found)
    kinds: tuple[Kind | None, ...] = tuple("features" if each else None for each in encodings)
    naming = Naming(names, tuple(map(columns_of, items)), ids, is_merged)
    if is_described(Xs):
        kinds = Xs.kinds
        naming = replace(Xs.naming, columns=Xs.naming.columns or naming.columns)
        mask &= True if Xs.present is None else Xs.present
    # A DataFrame with only a default numbering is paired by position, so it has no say.
    indexes = [index_of(X) for X in items]
    indexes = [index if index is not None and overlap(index, ids) else None for index in indexes]
    return GivenViews(list(matrices), mask, kinds, naming, tuple(indexes), encodings).hiding(
        present
    )


def as_view_list(
    matrices: list[Matrix], present: Mask, kinds: tuple[Kind, ...], naming: Naming
) -> ViewList:
    """The views as the next step takes them, with NaN in the absent rows of dense ones."""
    blanked = [erase(X, rows, blank=np.nan) for X, rows in zip(matrices, ~present.T, strict=True)]
    columns = tuple(
        names if names and len(names) == X.shape[1] else None
        for names, X in zip(naming.columns, matrices, strict=False)
    )
    is_dense = [isinstance(X, np.ndarray) for X in matrices]
    return ViewList(blanked, kinds, present | is_dense, replace(naming, columns=columns))


def _by_view(categorical: Any, names: tuple[str, ...], n_views: int) -> list[Categorical]:
    if not isinstance(categorical, Mapping):
        return [categorical] * n_views
    if categorical.keys() & set(names):
        return [categorical.get(name) for name in names]
    return [*categorical.values(), *[None] * n_views][:n_views]


def _unpack(Xs: Any) -> tuple[tuple[str, ...], Sequence[Any]]:
    if sparse.issparse(Xs) or getattr(Xs, "ndim", None) == 2:
        return (), [Xs]
    names, items = (as_names(Xs), Xs.values()) if isinstance(Xs, Mapping) else ((), Xs)
    items = list(items) if np.iterable(items) else []
    if all(X is None for X in items):
        raise ValueError(
            "Xs is empty. Pass a list or dict with one (n_samples, n_features) array per view."
        )
    return names, items


def _titles(names: tuple[str, ...], n_views: int) -> list[str]:
    return list(map(repr, names or range(n_views)))


def _as_float_matrix(X: Any, title: str, keep_single: bool) -> Matrix:
    if texts := text_columns(X):
        raise ValueError(
            f"View {title} is not a matrix of numbers: it has text in the column {texts[0]!r}. "
            "Drop such columns, or fit on mvsub.MultiView(Xs, categorical='onehot'); "
            "mvsub.paired_data takes that key too."
        )
    dtype = [np.float64, np.float32] if keep_single and not sparse.issparse(X) else np.float64
    try:
        X = check_array(X, accept_sparse="csr", dtype=dtype, ensure_all_finite=False)
    except (ValueError, TypeError) as error:
        raise ValueError(
            f"View {title} is not an (n_samples, n_features) matrix of numbers: "
            f"{str(error).splitlines()[0]}"
        ) from None
    return sparse.csr_array(X) if sparse.issparse(X) else X


def _placed(X: Matrix, rows: Indices | None) -> tuple[Matrix, Mask]:
    """X in the order of the samples, and which of them it has."""
    has_numbers = ~_nan_rows(X)
    return (X, has_numbers) if rows is None else (X[rows], has_numbers[rows] & (rows != NOWHERE))


def _nan_rows(X: Matrix) -> Mask:
    if isinstance(X, np.ndarray):
        return np.isnan(X).sum(axis=1) == X.shape[1]
    nans = sparse.csr_array((np.isnan(X.data), X.indices, X.indptr), shape=X.shape)
    return nans.sum(axis=1) == X.shape[1]


def _checked_presence(present: Any, naming: Naming, shape: tuple[int, ...]) -> Mask:
    mask = np.asarray(aligned(present, naming, "present"))
    if mask.shape != shape or not np.isin(mask, (0, 1)).all():
        raise ValueError(
            f"present must be true or false for each sample and view, so of shape {shape}; "
            f"this one has shape {mask.shape}."
        )
    columns = columns_for(columns_of(present), naming.views or None, "present")
    return mask.astype(bool) if columns is None else mask[:, columns].astype(bool)
