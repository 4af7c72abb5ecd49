"""The decisions that every input goes through: missing views, graphs, bad cells and kinds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense
from mvsub.views.cells import bad_rows, column_means, filled, zero_rows, zeros_mean_missing
from mvsub.views.ids import shortened
from mvsub.views.kinds import KindChoice, chosen_kinds, erase, infer_kind, settle_kinds
from mvsub.views.label_copies import without_label_copies
from mvsub.views.names import are_names, as_names, id_key, listing
from mvsub.views.rules import DataError, Rules
from mvsub.views.views import Views, capitalised


def settle(
    views: Views,
    kinds: KindChoice = None,
    positions: Sequence[Indices] | None = None,
    labels: Indices | None = None,
) -> Views:
    """Views whose presence, cells and kinds are decided, by `views.rules`.

    A sample that `bad_cells="drop"` leaves out keeps its row, but has no view.

    Args:
        views: With rows lined up, and rows of NaN marked as absent.
        kinds: The user's choice.
        positions: The sample that each row of each view's table became, if rows have moved.
        labels: Those whose copies are to be left out, before their gaps count as bad cells.
    """
    chosen = chosen_kinds(kinds, len(views.matrices), views.names, views.rules)
    known: Any = tuple(new or old for new, old in zip(chosen, views.kinds, strict=True))
    views = replace(views, kinds=known, present=views.present & ~_missing_as_zeros(views))
    for view, kind in enumerate(known):
        if kind in (None, "graph"):
            rows = np.arange(views.n_samples) if positions is None else positions[view]
            views = _with_graph(views, view, rows)
    if labels is not None:
        views = without_label_copies(views, labels)
    views = treat_bad_cells(views)
    settled = settle_kinds(views.matrices, views.present, views.kinds, views.names, views.rules)
    return replace(views, kinds=settled, is_settled=True)


def treat_bad_cells(views: Views, means: Sequence[Array | None] | None = None) -> Views:
    """Apply the rule `bad_cells`. New samples are given the `means` of their fit."""
    choice = views.rules.bad_cells
    matrices, present = list(views.matrices), views.present.copy()
    for view, X in enumerate(views.matrices):
        rows = bad_rows(X, views.present[:, view])
        if not rows.any():
            continue
        found = _describe_bad_cells(views, view, rows)
        if choice == "refuse":
            raise DataError(f"{found}. {_bad_cells_cure(views.rules)}")
        views.rules.caution(f"{found}; treated by bad_cells={choice}.")
        if choice == "missing":
            present[rows, view] = False
        elif choice == "drop":
            present[rows] = False
        elif choice == "mean":
            fillers = column_means(X, views.present[:, view]) if means is None else means[view]
            if fillers is None:
                raise DataError(
                    f"{found}, and this model does not hold the means of its fit to fill them "
                    f"with. Fit it again, or {views.rules.cure('bad_cells', 'zero')}."
                )
            matrices[view] = filled(X, rows, fillers)
        else:
            filler = 0.0 if choice == "zero" else np.nan
            matrices[view] = filled(X, rows, np.full(X.shape[1], filler))
    return replace(views, matrices=matrices, present=present)


def samples_with_a_view(views: Views, *, may_drop: bool) -> Mask:
    """Which samples have a view. The others are refused, unless the caller may drop them."""
    has_view = np.asarray(views.present.any(axis=1))
    if has_view.all():
        return has_view
    rules, blank = views.rules, np.flatnonzero(~has_view).tolist()
    names = listing(map(views.sample_name, blank))
    if not may_drop:
        drop = "" if rules.caller == "estimator" else f", or {rules.cure('bad_cells', 'drop')}"
        raise DataError(
            f"{len(blank)} samples are NaN or missing in every view: {names}. Remove them{drop}."
        )
    if not has_view.any():
        raise DataError(
            f"No sample is left. Correct the cells, or {rules.cure('bad_cells', 'mean')}."
        )
    rules.caution(f"Samples that have bad cells or no view are left out: {names}.")
    return has_view


def _missing_as_zeros(views: Views) -> Mask:
    """(n_samples, n_views): the rows of zeros that stand for a missing view."""
    rules = views.rules
    missing = np.zeros_like(views.present)
    is_judged = rules.zero_rows == "auto" and not views.is_settled and len(views.matrices) > 1
    if rules.zero_rows != "missing" and not is_judged:
        return missing
    zero = views.present & np.column_stack([zero_rows(X) for X in views.matrices])
    if rules.zero_rows == "missing":
        return zero

    # A sample that is zero throughout would be left with no view, so it is taken as it is.
    has_values = (views.present & ~zero).any(axis=1)
    for view in np.flatnonzero(zero.any(axis=0)).tolist():
        X, rows = views.matrices[view], zero[:, view] & has_values
        others = views.present[:, view] & ~zero[:, view]
        if rows.any() and zeros_mean_missing(X, others, int(rows.sum())):
            missing[:, view] = rows
            reading, cure = "a missing view. If it is data", rules.cure("zero_rows", "keep")
            tell = rules.warn
        else:
            rows = zero[:, view]
            reading, cure = "data. If it marks a missing view", rules.cure("zero_rows", "missing")
            tell = rules.caution
        tell(
            f"{capitalised(views.title(view))} is all zero for {rows.sum()} of {len(rows)} "
            f"samples, which is read as {reading}, {cure}."
        )
    return missing


def _with_graph(views: Views, view: int, rows: Indices) -> Views:
    """If the view's columns are its samples, it as a graph with those in the samples' order.

    Its columns go by its header if that holds its ids, and otherwise as its own `rows` went.
    """
    X, present, rules = views.matrices[view], views.present[:, view], views.rules
    if not 0 < len(rows) <= X.shape[1]:
        return views
    by_header = _columns_by_header(views, view, rows)
    is_named = by_header is not None and are_names(views.ids[rows])
    is_certain = views.kinds[view] == "graph" or is_named
    # A file with further columns may hold new samples, with their links to those of a fit.
    may_cut = is_certain and by_header is not None and not rules.is_file
    if X.shape[1] > len(rows) and not may_cut:
        return views

    columns = np.zeros(views.n_samples, dtype=np.intp)
    columns[rows] = np.arange(len(rows)) if by_header is None else by_header
    square: Matrix = X if np.array_equal(columns, np.arange(X.shape[1])) else X[:, columns]
    name = views.names[view] if views.names else view
    if not is_certain and infer_kind(square, present) != "graph":
        rules.note(
            f"{name} is square, but does not look like a graph. If its columns are the samples, "
            f"{rules.cure('kinds', f'{{{name}:graph}}' if rules.is_file else {name: 'graph'})}."
        )
        return views
    rules.note(
        f"{name} is a graph: its columns are the samples. {rules.key('kinds')} overrides it."
    )
    header = views.columns[view]
    if header is not None and views.ids is not None:
        header = as_names(views.ids)
    return replace(
        views,
        matrices=_replaced(views.matrices, view, erase(square, np.zeros_like(present), ~present)),
        kinds=tuple(_replaced(views.kinds, view, "graph")),
        columns=tuple(_replaced(views.columns, view, header)),
    )


def _columns_by_header(views: Views, view: int, rows: Indices) -> Indices | None:
    """The column that is headed by each row's id, if all are there."""
    if views.ids is None or (header := views.columns[view]) is None:
        return None
    ids, names = as_names(views.ids[rows]), shortened(header, views.rules)
    # A file's header loses its letter case when it is read, and R rewrites ids that stand in one.
    for key in (str, id_key):
        column_of = {key(name): j for j, name in enumerate(names)}
        if len(column_of) == len(names) and all(key(each) in column_of for each in ids):
            columns = [column_of[key(each)] for each in ids]
            return np.array(columns) if len(set(columns)) == len(columns) else None
    return None


def _describe_bad_cells(views: Views, view: int, rows: Mask) -> str:
    row, names = int(rows.argmax()), views.columns[view]
    column = int(np.isfinite(dense(views.matrices[view][[row]])[0]).argmin())
    sample = views.sample_name(row) if views.ids is None else f"sample {views.ids[row]}"
    number = column + 1 if views.rules.is_file else column
    return (
        f"{capitalised(views.title(view))} has empty, NaN or infinite cells in {rows.sum()} of "
        f"{len(rows)} samples, first in {sample}, column {names[column] if names else number}"
    )


def _bad_cells_cure(rules: Rules) -> str:
    drop = "" if rules.caller == "estimator" else " or drop (leave the sample out)"
    return (
        "Only a row that is empty or NaN throughout is a missing view. Correct the cells, or "
        f"{rules.cure('bad_cells', 'mean')} to fill them. Its other values are zero, missing (the "
        f"sample lacks that view){drop}."
    )


def _replaced(items: Sequence[Any], index: int, item: Any) -> list[Any]:
    return [*items[:index], item, *items[index + 1 :]]
