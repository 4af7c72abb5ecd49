"""What each column of a table is: the id, the label, the view, a feature or a remark."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mvsub.data.containers import Matrix
from mvsub.data.errors import DataError
from mvsub.data.files.classes import encode, without_points
from mvsub.data.files.contents import Sheet
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.headers import is_numeric_column
from mvsub.data.files.tables.numbers import is_unknown
from mvsub.data.files.tables.sources import key_of, stem_of
from mvsub.data.files.tables.summaries import ends_with_sum, report_summaries
from mvsub.data.files.tables.table import TextTable
from mvsub.views.categories import are_categories, indicators
from mvsub.views.names import listing
from mvsub.views.vocabulary import (
    ID_NAMES,
    LABEL_NAMES,
    VIEW_NAMES,
    is_id_name,
    is_row_index,
    is_subject_name,
    plain,
    tidy,
)

_ORDINARY_WORDS = frozenset({"id", "sample", "name", "file"})
_PERSON_NAMES = frozenset({"subject", "person", "identity"})  # classes, beside a view column


@dataclass(frozen=True, eq=False)
class ViewTable:
    """A table with its columns understood.

    Attributes:
        has_unnamed_ids: Whether the ids have no heading, as the row numbers of pandas and R.
        remarks: The columns that are no features, and go to the sample table.
    """

    table: TextTable
    X: Matrix
    feature_names: tuple[str, ...] | None
    ids: list[str] | None
    labels: list[str] | None
    views: list[str] | None
    categorical: tuple[str, ...] = ()
    has_unnamed_ids: bool = False
    remarks: Sequence[int] = ()


def read_view_table(
    table: TextTable,
    request: LoadRequest,
    *,
    id_name: str | None,
    label_name: str | None,
    alone: bool,
) -> ViewTable:
    """Sort the columns into roles. Only a table that is `alone` can have a view column."""
    declared = declared_categorical(table, request)
    free = [
        j for j, name in enumerate(table.columns) if not (request.ignores(name) or j in declared)
    ]
    view = None
    if alone and request.view_column is not False:
        view = _view_column(table, free, request)
    usual_labels = _label_columns(table, free, has_views=view is not None)
    label = table.find(label_name) if label_name else None
    if not label_name and request.labels is None:
        label = _only(table, usual_labels, "labels")
    batch = table.find(request.batch) if request.batch else None
    free = [j for j in free if j not in (view, label, batch, *usual_labels)]
    identifier = find_id_column(table, free, id_name, request)
    declared = [j for j in declared if j not in (view, label, batch, identifier)]
    free = [j for j in free if j != identifier]
    features, categorical = _feature_columns(table, free, declared, request)

    X = table.numbers(features, request)
    if ends_with_sum(X):
        report_summaries(table.path, table.unit, [table.lines[-1]], request)
        table, X = table.without_last_row(), X[:-1]
    roles = {"ids": identifier, "labels": label, "views": view}
    used = [f"{role} from '{table.columns[j]}'" for role, j in roles.items() if j is not None]
    names = [table.columns[j] for j in features + categorical]
    if not table.has_header:
        used.insert(0, "no header (dataset.header settles it), so columns go by number")
    request.note(f"{table.path.name}: {'; '.join([*used, f'features from {listing(names, 4)}'])}.")
    ids, labels, views = (
        None if j is None else without_points(table.column(j)) for j in roles.values()
    )
    unused = set(free) - {*features, *categorical}
    parsed = ViewTable(
        table,
        X,
        _comparable(names) if table.has_header else None,
        ids,
        labels,
        views,
        has_unnamed_ids=identifier is not None and is_row_index(table.columns[identifier]),
        remarks=[j for j in range(len(table.columns)) if j in unused or j == batch],
    )
    return (
        _with_indicators(parsed, categorical, _comparable(names), request)
        if categorical
        else parsed
    )


def _with_indicators(
    parsed: ViewTable, columns: list[int], names: tuple[str, ...], request: LoadRequest
) -> ViewTable:
    """`names` are those of the table's numbers, and then of these columns."""
    numeric, own = names[: -len(columns)], names[-len(columns) :]
    blocks = [
        encode_column(parsed.table, *each, request) for each in zip(columns, own, strict=True)
    ]
    found = [
        f"{parsed.table.columns[j]} ({len(levels)})"
        for j, (_, levels) in zip(columns, blocks, strict=True)
    ]
    text = f"{parsed.table.path.name}: a feature for each level of {listing(found, 20)}."
    if request.categorical == "onehot":
        request.caution(f"{text} If one holds the labels, name it with dataset.labels.")
    else:
        request.note(text)
    return replace(
        parsed,
        X=np.hstack([parsed.X, *(X for X, _ in blocks)]),
        feature_names=(*numeric, *(name for _, levels in blocks for name in levels)),
        categorical=own,
    )


def find_id_column(
    table: TextTable, free: Sequence[int], name: str | None, request: LoadRequest
) -> int | None:
    """The named column; else one with a usual name; else a first column of distinct names."""
    if request.id_column is False:
        return None
    if name is not None and (found := table.find(name)) is not None:
        return found
    usual = _called(table, free, ID_NAMES) + [j for j in free if is_id_name(table.columns[j])]
    usual = [j for j in usual if not _is_plural_over_numbers(table, j)]
    has_first = 0 in free and any(table.column(0))
    first_is_ids = has_first and (is_row_index(table.columns[0]) or _is_distinct_text(table, 0))
    if first_is_ids:  # A term such as "name" further on is then only a feature.
        usual = [j for j in usual if j == 0 or _is_second_id(table, j)]
    if usual:
        return max(usual, key=lambda j: (_is_distinct(table, j), plain(table.columns[j]) == "id"))
    if first_is_ids:
        return 0
    return next((j for j in free if _names_subjects(table, j)), None)


def unclaimed_columns(table: TextTable, request: LoadRequest) -> list[int]:
    """The columns that are not ignored, and hold no labels, views or categories."""
    given = [request.labels, request.label_name, request.view_column, request.batch]
    claimed = LABEL_NAMES | VIEW_NAMES | {plain(name) for name in given if name}
    declared = declared_categorical(table, request)
    names = [(j, name) for j, name in enumerate(table.columns) if j not in declared]
    return [j for j, name in names if not request.ignores(name) and plain(name) not in claimed]


def find_label_column(table: TextTable, free: Sequence[int]) -> int | None:
    return _only(table, _label_columns(table, free, has_views=False), "label_name")


def require_column(tables: Sequence[TextTable], name: str, key: str) -> None:
    if all(table.find(name) is None for table in tables):
        hint = " In a separate file of labels, use dataset.label_name." if key == "labels" else ""
        raise DataError(
            f"dataset.{key}={name} names no column. {tables[0].path.name} has: "
            f"{listing(tables[0].columns, 12)}.{hint}"
        )


def _view_column(table: TextTable, free: Sequence[int], request: LoadRequest) -> int | None:
    if request.view_column:
        require_column([table], request.view_column, "view_column")
        return table.find(request.view_column)
    return _only(table, _called(table, free, VIEW_NAMES), "view_column")


def _called(table: TextTable, free: Sequence[int], names: Collection[str]) -> list[int]:
    return [j for j in free if plain(table.columns[j]) in names]


def _label_columns(table: TextTable, free: Sequence[int], *, has_views: bool) -> list[int]:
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


def _only(table: TextTable, found: list[int], key: str) -> int | None:
    if len(found) > 1:
        names = [table.columns[j] for j in found]
        raise DataError(
            f"{table.path.name} has several columns for one role: {listing(names)}. Choose one, "
            f"as in dataset.{key}={names[0]}."
        )
    return found[0] if found else None


def _feature_columns(
    table: TextTable, free: list[int], declared: list[int], request: LoadRequest
) -> tuple[list[int], list[int]]:
    """The columns of numbers, and those of categories."""
    factors = table.path.factors if isinstance(table.path, Sheet) else ()
    numeric = {j for j in free if is_numeric_column(table.column(j))}
    numeric -= {j for j in free if table.columns[j] in factors}
    free = [j for j in free if not (j == 0 and is_row_index(table.columns[j]) and j in numeric)]
    usable = [j for j in free if not _is_second_id(table, j)]
    texts = [j for j in usable if j not in numeric and is_categorical(table.column(j))]
    categorical = texts if request.categorical == "onehot" else declared
    # An empty column is padding, unless it is to be filled or the whole view is missing.
    keeps_empty = (
        request.bad_cells in ("mean", "zero", "keep")
        or len(table) == 1
        or not table.cells[:, [*numeric, *categorical]].any()
    )
    features = [j for j in usable if j in numeric and (keeps_empty or any(table.column(j)))]
    cure = ""
    if set(texts) - set(categorical):
        cure = " dataset.categorical=onehot makes features of the columns of categories."
    if not features and not categorical:
        raise DataError(
            f"{table.path.name} has no column of numbers to use as features. Its columns are "
            f"{listing(table.columns)}.{cure} If they are split wrongly, set dataset.delimiter=…; "
            f"if it holds the labels, dataset.labels={key_of(table.path)}; if it is not a view, "
            f"dataset.ignore=[{key_of(table.path)}]."
        )
    used = {*features, *categorical}
    if left_out := [table.columns[j] or f"number {j + 1}" for j in free if j not in used]:
        request.caution(
            f"{table.path.name}: left out as text, empty or a second id: column "
            f"{listing(left_out)}. dataset.labels, batch, view_column or id_column gives one a "
            f"role.{cure}"
        )
    return features, categorical


def _is_distinct(table: TextTable, column: int) -> bool:
    return len(set(table.column(column))) == len(table)


def _is_distinct_text(table: TextTable, column: int) -> bool:
    return _is_distinct(table, column) and not is_numeric_column(table.column(column))


def _is_second_id(table: TextTable, column: int) -> bool:
    """Whether it holds ids. A gene or a term may be called like them, so numbers must fit too."""
    name = table.columns[column]
    if not is_id_name(name) and not _names_subjects(table, column):
        return False
    cells = without_points(table.column(column))
    if not is_numeric_column(cells):
        return plain(name) in ID_NAMES or _names_subjects(table, column)
    if _is_plural_over_numbers(table, column) or not all(map(str.isdigit, filter(None, cells))):
        return False
    if plain(name) not in _ORDINARY_WORDS and is_id_name(name):  # such as patient_id
        return True
    neighbours = [j for j in (column - 1, column + 1) if 0 < j < len(table.columns)]
    is_among_features = sum(is_numeric_column(table.column(j)) for j in neighbours) == 2
    return _is_distinct(table, column) and not (is_among_features and column > 2)


def _is_plural_over_numbers(table: TextTable, column: int) -> bool:
    """As the gene IDS is. Only in small letters, and in the first column, does it head ids."""
    name = table.columns[column]
    if plain(name) not in ("ids", "names") or (column == 0 and name.islower()):
        return False
    return is_numeric_column(table.column(column))


def _names_subjects(table: TextTable, column: int) -> bool:
    """Whether it is called `patient` or the like, and has a name or number for each sample."""
    if not is_subject_name(table.columns[column]) or not _is_distinct(table, column):
        return False
    is_whole = all(cell.isdigit() for cell in without_points(table.column(column)))
    is_telling = column == 0 or len(table) > 2
    return is_telling and (is_whole or not is_numeric_column(table.column(column)))


def _comparable(names: list[str]) -> tuple[str, ...]:
    """Names in lower case, so that re-exported files match, unless case tells two apart."""
    folded = tuple(name.casefold() for name in names)
    return folded if len(set(folded)) == len(set(names)) else tuple(names)


def declared_categorical(table: TextTable, request: LoadRequest) -> list[int]:
    """The columns that the key names, whatever they hold."""
    names = request.categorical_names(stem_of(table.path))
    found = {table.find(tidy(name)) for name in names}
    return [j for j, name in enumerate(table.columns) if j in found and not request.ignores(name)]


def is_categorical(cells: Sequence[str]) -> bool:
    levels = _levels(cells)
    return any(levels) and are_categories(levels)


def encode_column(
    table: TextTable, column: int, name: str, request: LoadRequest
) -> tuple[NDArray[np.float64], list[str]]:
    kind = f"values in column {table.columns[column]} of {table.path.name}"
    codes, levels = encode(_levels(table.column(column)), kind, request)
    request.check_size(8 * len(table) * len(levels))
    return indicators(name, [levels[code] if code >= 0 else "" for code in codes])


def _levels(cells: Sequence[str]) -> list[str]:
    """Each cell is judged alone, so that it means the same in any file."""
    spelling = {cell: "" if is_unknown(cell) else without_points([cell])[0] for cell in set(cells)}
    return [spelling[cell] for cell in cells]
