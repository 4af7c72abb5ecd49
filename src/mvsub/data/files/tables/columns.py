"""What each column of a table is: the id, the label, the view, a feature or a remark."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvsub.data.errors import DataError
from mvsub.data.files.classes import without_points
from mvsub.data.files.names import ID_NAMES, LABEL_NAMES, VIEW_NAMES, listing, plain
from mvsub.data.files.request import Request
from mvsub.data.files.tables.headers import is_numeric_column
from mvsub.data.files.tables.table import Table

_PERSON_NAMES = frozenset({"subject", "person", "identity"})  # classes, beside a view column
_SUMMARIES: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("total", "totals", "grandtotal", "sum", "summe", "合计", "总计"), np.nansum),
    **dict.fromkeys(("mean", "average", "平均"), np.mean),
}


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table with its columns understood."""

    table: Table
    X: NDArray[np.float64]
    feature_names: tuple[str, ...] | None
    ids: list[str] | None
    labels: list[str] | None
    views: list[str] | None


def read_sheet(
    table: Table, request: Request, *, id_name: str | None, label_name: str | None, alone: bool
) -> Sheet:
    """Sort the columns into roles. Only a table that is `alone` can have a view column."""
    free = [j for j, name in enumerate(table.columns) if not request.ignores(name)]
    view = None
    if alone and request.view_column is not False:
        view = _view_column(table, free, request)
    usual_labels = _label_columns(table, free, has_views=view is not None)
    label = table.find(label_name) if label_name else None
    if not label_name and request.labels is None:
        label = _only(table, usual_labels, "labels")
    free = [j for j in free if j not in (view, label, *usual_labels)]
    identifier = find_id_column(table, free, id_name, request)
    features = _feature_columns(table, [j for j in free if j != identifier], request)

    X = table.numbers(features, request)
    if _ends_with_totals(table, X):
        request.caution(
            f"{table.path.name}: line {table.lines[-1]} sums up the rest and is skipped."
        )
        table, X = table.without_last_row(), X[:-1]
    roles = {"ids": identifier, "labels": label, "views": view}
    used = [f"{role} from '{table.columns[j]}'" for role, j in roles.items() if j is not None]
    names = [table.columns[j] for j in features]
    if not table.has_header:
        used.insert(0, "no header (dataset.header settles it), so columns go by number")
    request.note(f"{table.path.name}: {'; '.join([*used, f'features from {listing(names, 4)}'])}.")
    ids, labels, views = (
        None if j is None else without_points(table.column(j)) for j in roles.values()
    )
    return Sheet(table, X, _comparable(names) if table.has_header else None, ids, labels, views)


def find_id_column(
    table: Table, free: Sequence[int], name: str | None, request: Request
) -> int | None:
    """The named column; else one with a usual name; else a first column of distinct text."""
    if request.id_column is False:
        return None
    if name and (found := table.find(name)) is not None:
        return found
    usual = _called(table, free, ID_NAMES)
    usual += [j for j in free if re.search(r"[\W_](?i:id)$|[a-z]I[dD]$", table.columns[j])]
    if usual:
        return max(usual, key=lambda j: (_is_distinct(table, j), plain(table.columns[j]) == "id"))
    has_first = 0 in free and any(table.column(0))
    if has_first and (_is_row_index(table.columns[0]) or _is_distinct_text(table, 0)):
        return 0
    return None


def find_label_column(table: Table, free: Sequence[int]) -> int | None:
    return _only(table, _label_columns(table, free, has_views=False), "label_name")


def require_column(tables: Sequence[Table], name: str, key: str) -> None:
    if all(table.find(name) is None for table in tables):
        hint = " In a separate file of labels, use dataset.label_name." if key == "labels" else ""
        raise DataError(
            f"dataset.{key}={name} names no column. {tables[0].path.name} has: "
            f"{listing(tables[0].columns, 12)}.{hint}"
        )


def _view_column(table: Table, free: Sequence[int], request: Request) -> int | None:
    if request.view_column:
        require_column([table], request.view_column, "view_column")
        return table.find(request.view_column)
    return _only(table, _called(table, free, VIEW_NAMES), "view_column")


def _called(table: Table, free: Sequence[int], names: Collection[str]) -> list[int]:
    return [j for j in free if plain(table.columns[j]) in names]


def _label_columns(table: Table, free: Sequence[int], *, has_views: bool) -> list[int]:
    found = _called(table, free, LABEL_NAMES - {"y"})
    if found:
        return found
    # A numeric y is a coordinate if it stands beside x or holds fractions.
    has_x = bool(_called(table, free, {"x"}))
    found = [
        j
        for j in _called(table, free, {"y"})
        if not is_numeric_column(cells := table.column(j))
        or not (has_x or any(re.search("[.,]", cell) for cell in without_points(cells)))
    ]
    return found or (_called(table, free, _PERSON_NAMES) if has_views else [])


def _only(table: Table, found: list[int], key: str) -> int | None:
    if len(found) > 1:
        names = [table.columns[j] for j in found]
        raise DataError(
            f"{table.path.name} has several columns for one role: {listing(names)}. Choose one, "
            f"as in dataset.{key}={names[0]}."
        )
    return found[0] if found else None


def _feature_columns(table: Table, free: list[int], request: Request) -> list[int]:
    features, left_out = [], []
    # An empty column is padding, unless it is to be filled or the whole view is missing.
    numeric = {j for j in free if is_numeric_column(table.column(j))}
    keeps_empty = (
        request.bad_cells in ("mean", "zero", "keep") or not table.cells[:, list(numeric)].any()
    )
    for j in free:
        name, cells = table.columns[j], table.column(j)
        is_key = plain(name) in ID_NAMES or (j == 0 and _is_row_index(name))
        is_empty = len(cells) > 1 and not any(cells) and not keeps_empty
        if is_key or is_empty or j not in numeric:
            left_out.append(name or f"number {j + 1}")
        else:
            features.append(j)
    if not features:
        raise DataError(
            f"{table.path.name} has no column of numbers to use as features. Its columns are "
            f"{listing(table.columns)}. If they are split wrongly, set dataset.delimiter=…; if it "
            f"is not a view, set dataset.ignore=[{table.path.name}]."
        )
    if left_out:
        request.caution(
            f"{table.path.name}: left out as text, empty or a second id: column "
            f"{listing(left_out)}. dataset.labels, view_column or id_column gives one a role."
        )
    return features


def _is_row_index(name: str) -> bool:
    """Whether this is what pandas and R call the row names that they save."""
    return plain(name) in ("", "unnamed0", "index")


def _is_distinct(table: Table, column: int) -> bool:
    return len(set(table.column(column))) == len(table)


def _is_distinct_text(table: Table, column: int) -> bool:
    return _is_distinct(table, column) and not is_numeric_column(table.column(column))


def _ends_with_totals(table: Table, X: NDArray[np.float64]) -> bool:
    """Whether the last row is the others' sum, or says that it is their mean and is."""
    words = [plain(cell) for cell in table.cells[-1] if plain(cell) in _SUMMARIES]
    given = np.isfinite(X[-1])
    rest = X[:-1, given]
    if len(rest) < 2 or not given.any() or np.isinf(rest).any():
        return False
    if words:
        summary = _SUMMARIES[words[0]](rest, axis=0)
        is_summary = np.allclose(X[-1, given], summary, rtol=1e-2, atol=1e-2)
        if not is_summary and _SUMMARIES[words[0]] is np.nansum:
            place = f"{table.path.name}, line {table.lines[-1]}"
            if not any(plain(cell) == words[0] for cell in table.cells[:-1, :3].ravel().tolist()):
                raise DataError(
                    f"{place} is called a total, but is not the sum of the rows above. "
                    "Delete the line, or rename the sample."
                )
        return bool(is_summary)
    # Without the word, a few small integers can add up by chance.
    is_telling = np.count_nonzero(rest) >= 12
    return bool(is_telling and np.allclose(X[-1, given], np.nansum(rest, axis=0), atol=0))


def _comparable(names: list[str]) -> tuple[str, ...]:
    """Names in lower case, so that re-exported files match, unless case tells two apart."""
    folded = tuple(name.casefold() for name in names)
    return folded if len(set(folded)) == len(set(names)) else tuple(names)
