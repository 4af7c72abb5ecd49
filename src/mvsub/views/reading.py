"""Paired views in any Python container, as `Views` whose rows are the same samples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from mvsub.numerics.arrays import Indices, Mask, Matrix
from mvsub.views.annotated import AnnotatedView, as_plain_views, is_annotated, main_view
from mvsub.views.categories import Categorical, encoded, text_columns
from mvsub.views.cells import present_rows
from mvsub.views.ids import Matching
from mvsub.views.indexes import Alignment, align_views, with_id_index
from mvsub.views.kinds import UNDECIDED
from mvsub.views.names import as_names, columns_of, find_columns
from mvsub.views.rules import DEFAULT_RULES, DataError, Rules
from mvsub.views.views import ViewList, Views, capitalised, view_title


def read_views(
    Xs: Any,
    present: Any = None,
    categorical: Categorical | Mapping[str, Sequence[str]] = None,
    rules: Rules = DEFAULT_RULES,
    *,
    keep_single: bool = False,
) -> tuple[Views, list[Indices] | None]:
    """The views with their rows lined up. Their cells are unchecked, and kinds may be UNDECIDED.

    Args:
        Xs: A list or dict of matrices or DataFrames, or a single one; a MuData or AnnData;
            `Views`, or an object with `as_views()`. A view that is None gets no columns.
        present: (n_samples, n_views), to hide further rows.
        categorical: The columns to encode. A mapping lists them for each view of a fit, in order.
        rules: How ids are matched.
        keep_single: Leave dense float32 as it is.

    Returns:
        The views, and if rows had to move, the sample that each row of each view became.
    """
    positions = None
    if hasattr(Xs, "as_views"):
        Xs = Xs.as_views()
    if isinstance(Xs, Views):
        views = Xs
    else:
        views, positions = _from_matrices(Xs, categorical, rules, keep_single)
    if isinstance(Xs, ViewList) and Xs.is_intact():
        views = _as_described(views, Xs)
    return hiding(views, present), positions


def hiding(views: Views, present: Any) -> Views:
    """Without the rows that a user's `present` marks as absent. It settles rows of zeros too."""
    if present is None:
        return views
    mask = np.asarray(views.in_order(present, "present"))
    if mask.shape != views.present.shape or not np.isin(mask, (0, 1)).all():
        raise DataError(
            "present must be true or false for each sample and view, so of shape "
            f"{views.present.shape}; this one has shape {mask.shape}."
        )
    columns = find_columns(views.names, columns_of(present), "present")
    mask = mask if columns is None else mask[:, columns]
    return replace(views, present=views.present & mask.astype(bool), is_settled=True)


def as_float_matrix(X: Any, title: str, *, keep_single: bool = False) -> Matrix:
    if texts := text_columns(X):
        raise DataError(
            f"{capitalised(title)} is not a matrix of numbers: it has text in the column "
            f"{texts[0]!r}. Drop such columns, or fit on mvsub.MultiView(Xs, "
            "categorical='onehot'); mvsub.paired_data takes that key too."
        )
    dtype = [np.float64, np.float32] if keep_single and not sparse.issparse(X) else np.float64
    try:
        X = check_array(unnamed(X), accept_sparse="csr", dtype=dtype, ensure_all_finite=False)
    except (ValueError, TypeError) as error:
        raise DataError(
            f"{capitalised(title)} is not an (n_samples, n_features) matrix of numbers: "
            f"{str(error).splitlines()[0]}"
        ) from None
    return sparse.csr_array(X) if sparse.issparse(X) else X


def unnamed(X: Any) -> Any:
    """X without column names if one of them repeats, which scikit-learn would refuse."""
    columns = columns_of(X)
    if columns is None or len(set(columns)) == len(columns):
        return X
    return X.set_axis(range(len(columns)), axis=1)


def _from_matrices(
    Xs: Any, categorical: Any, rules: Rules, keep_single: bool
) -> tuple[Views, list[Indices] | None]:
    names, items = _unpack(Xs)
    titles = [view_title(names, view) for view in range(len(items))]
    choices = _categorical_by_view(categorical, names, len(items))
    items, encodings = zip(*map(encoded, map(with_id_index, items), choices, titles), strict=True)
    given = {title: X for title, X in zip(titles, items, strict=True) if X is not None}
    alignment = _align(Xs, given, rules)

    placed: dict[str, Matrix] = {}
    rows: dict[str, Indices] = {}
    for table, (title, X) in enumerate(given.items()):
        values = X.X if isinstance(X, AnnotatedView) else X
        placed[title] = as_float_matrix(values, title, keep_single=keep_single)
        rows[title] = np.arange(placed[title].shape[0])
        if alignment.matching:
            placed[title] = alignment.matching.place(table, placed[title])
            rows[title] = alignment.matching.positions[table]
    n_samples = _count_samples(list(placed.values()))
    matrices = [placed.get(title, np.empty((n_samples, 0))) for title in titles]
    positions = [rows.get(title, np.arange(0)) for title in titles]

    views = Views(
        matrices,
        present_rows(matrices, positions),
        kinds=tuple("features" if columns else UNDECIDED for columns in encodings),
        names=names,
        columns=tuple(map(_column_names, items)),
        ids=alignment.ids,
        is_merged=alignment.is_merged,
        categorical=encodings,
        rules=rules,
    )
    return views, positions if alignment.matching else None


def _align(Xs: Any, given: Mapping[str, Any], rules: Rules) -> Alignment:
    """The samples of a MuData keep the order of its `obs`, so that results can be put there."""
    if is_annotated(Xs) and not hasattr(Xs, "mod"):
        return Alignment(Xs.obs_names)
    frames = {
        title: X.without_columns() if isinstance(X, AnnotatedView) else X
        for title, X in given.items()
    }
    alignment = align_views(frames, rules)
    if not is_annotated(Xs) or alignment.ids.equals(ids := Xs.obs_names):
        return alignment
    if set(alignment.ids) != set(ids):  # `obs` is out of date, or the ids were shortened
        return alignment
    positions = [ids.get_indexer(frame.index) for frame in frames.values()]
    return Alignment(ids, Matching(ids.tolist(), positions))


def _column_names(X: Any) -> tuple[str, ...] | None:
    return tuple(X.columns) if isinstance(X, AnnotatedView) and X.columns else columns_of(X)


def _as_described(views: Views, Xs: ViewList) -> Views:
    """With what an earlier step has settled. The cells are read anew: a user may change them."""
    kinds: Any = Xs.kinds
    if Xs.source is None:
        rules = replace(views.rules, label_copies="keep")
        return replace(views, kinds=kinds, rules=rules, is_settled=True)
    # Only a dense view shows its absent rows, as NaN.
    is_dense = [isinstance(X, np.ndarray) for X in views.matrices]
    present: Mask = views.present & (Xs.source.present | is_dense)
    return replace(Xs.source, matrices=views.matrices, present=present, is_settled=True)


def _unpack(Xs: Any) -> tuple[tuple[str, ...], Sequence[Any]]:
    if is_annotated(Xs):
        Xs = as_plain_views(Xs)
    if sparse.issparse(Xs) or getattr(Xs, "ndim", None) == 2:
        return (), [Xs]
    names, items = (as_names(Xs), Xs.values()) if isinstance(Xs, Mapping) else ((), Xs)
    items = list(items) if np.iterable(items) else []
    items = [main_view(X, "An AnnData") if is_annotated(X) else X for X in items]
    if all(X is None for X in items):
        raise DataError(
            "Xs is empty. Pass a list or dict with one (n_samples, n_features) array per view."
        )
    return names, items


def _categorical_by_view(categorical: Any, names: tuple[str, ...], n_views: int) -> list[Any]:
    if not isinstance(categorical, Mapping):
        return [categorical] * n_views
    if categorical.keys() & set(names):
        return [categorical.get(name) for name in names]
    return [*categorical.values(), *[None] * n_views][:n_views]


def _count_samples(matrices: Sequence[Matrix]) -> int:
    lengths = [X.shape[0] for X in matrices]
    if len(set(lengths)) > 1:
        raise DataError(
            f"The views have different numbers of samples: {lengths}. Every view needs one row "
            "per sample; write a row of NaN where a sample lacks a view."
        )
    return lengths[0]
