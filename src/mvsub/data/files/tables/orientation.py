"""Whether a table's samples are its rows or its columns, and turning it if need be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mvsub.data.errors import DataError
from mvsub.data.files.names import (
    AXIS_NAMES,
    ID_NAMES,
    LABEL_NAMES,
    VIEW_NAMES,
    id_key,
    listing,
    plain,
)
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.headers import (
    TITLE_ROWS,
    AmbiguousHeaderError,
    is_axis,
    spans_table,
    spread,
)
from mvsub.data.files.tables.numbers import is_text, looks_like_number, loose_numbers
from mvsub.data.files.tables.rows import TextRow
from mvsub.data.files.tables.sources import stem_of
from mvsub.data.files.tables.summaries import find_summaries, report_summaries
from mvsub.data.files.tables.table import RawTable, TableBounds, find_bounds, note_skipped


@dataclass(frozen=True, eq=False)
class _Edges:
    """The names along the top of a table and down its side; none if they cannot be ids."""

    raw: RawTable
    corner: str
    top: frozenset[str]
    side: frozenset[str]


def oriented(
    raws: Sequence[RawTable], labels: RawTable | None, request: LoadRequest
) -> list[RawTable]:
    """Each view's table with samples in rows, as `labels` already has them."""
    stated = [request.orientation_of(stem_of(raw.path), raw.path.name) for raw in raws]
    known = [turn(f, request) if s == "columns" else f for f, s in zip(raws, stated, strict=True)]
    if all(stated):
        return known
    edges = [_edges(raw) for raw in known]
    label_ids = _edges(labels).side if labels else frozenset()
    result, in_doubt = [], []
    for own, is_stated in zip(edges, stated, strict=True):
        ids = [label_ids] if label_ids else [other.side for other in edges if other is not own]
        is_header = plain(own.corner) in map(
            plain, request.categorical_names(stem_of(own.raw.path))
        )
        has_labels = not is_header and has_labels_across(own.raw)
        if not is_stated and (_has_ids_on_top(own, ids) or has_labels):
            request.caution(
                f"{own.raw.path.name} has ids or labels along a line, so its columns are read as "
                "samples. dataset.orientation settles it."
            )
            result.append(turn(own.raw, request))
            request.turned.append(stem_of(own.raw.path))
            continue
        result.append(own.raw)
        if not is_stated and not own.side & label_ids:
            in_doubt.append(own)
    for own in in_doubt if request.id_column is None else []:
        _check_shared_header(own, [other for other in edges if other is not own], request)
    return result


def has_labels_across(raw: RawTable) -> bool:
    """Whether a line such as `label,a,b,a`, which is no header, follows a line of ids."""
    top, *below = [row.cells for row in raw.rows[:TITLE_ROWS] if any(row.cells[1:])] or [[]]
    if len(top) < 3 or not all(top[1:]) or len(set(top[1:])) < len(top) - 1:
        return False
    side = [plain(row.cells[0]) for row in raw.rows[-2:]]
    if set(side) <= {"y", "n"}:  # a column of yes and no
        return False
    return any(
        plain(cells[0]) in LABEL_NAMES
        and len(cells) == len(top)
        and len(set(cells[1:])) < len(top) - 1
        and all(cells[1:])
        and plain(cells[0]) not in map(plain, top)
        for cells in below[:2]
    )


def _edges(raw: RawTable) -> _Edges:
    width = len(raw.rows[len(raw.rows) // 2].cells)
    rows = [row.cells for row in raw.rows if len(row.cells) == width]
    start = next((i for i, cells in enumerate(rows) if spans_table(cells)), 0)
    corner, *top = rows[start]
    side = [cells[0] for cells in rows[start + 1 :]]
    is_numbered = is_axis(corner, loose_numbers([spread(side)])[0])
    return _Edges(raw, corner, _names(top), frozenset(side) if is_numbered else _names(side))


def _names(cells: list[str]) -> frozenset[str]:
    names = frozenset(id_key(cell) for cell in cells if is_text(cell))
    return names if 2 * len(names) > len(cells) else frozenset()


def _agree(first: frozenset[str], second: frozenset[str]) -> bool:
    return 2 * len(first & second) > min(len(first), len(second))


def _has_ids_on_top(own: _Edges, id_sets: list[frozenset[str]]) -> bool:
    is_across = any(len(own.top & ids) > 1 and _agree(own.top, ids) for ids in id_sets)
    return bool(own.side) and is_across and not any(own.side & ids for ids in id_sets)


def _check_shared_header(own: _Edges, others: list[_Edges], request: LoadRequest) -> None:
    """Such tables are views with samples in columns, or parts of one, such as train and test."""
    names_features = plain(own.corner) in AXIS_NAMES
    alike = [each for each in others if (each.side or names_features) and _agree(own.top, each.top)]
    if not own.side or not alike or any(_agree(own.side, other.side) for other in others):
        return
    name, other = own.raw.path.name, alike[0].raw.path.name
    cure = "If samples are columns, set dataset.orientation=columns"
    are_meant_as_ids = plain(own.corner) in ID_NAMES
    if any(own.side & other.side for other in others):
        if not are_meant_as_ids:
            request.caution(f"{name} and {other} share their headers, but few ids. {cure}.")
    elif len(own.side) > 2 or not are_meant_as_ids:  # a new sample or two may lack other views
        raise DataError(
            f"No id of {name} is in another view, but {other} has the same header. {cure}; to "
            "match rows by their order, set dataset.id_column=false."
        )


def turn(raw: RawTable, request: LoadRequest) -> RawTable:
    """The file's columns as rows, without what surrounds the table or describes its features."""
    bounds = _bounds_across(raw, request)
    kept = _table_rows(raw, bounds, request)
    grid = [bounds.grid[i] for i in kept]
    header = None if bounds.header is None else kept.index(bounds.header)
    if header is not None and _names_a_role(grid[header][0], request):
        header = 0 if header else None
    left_out = _left_out_columns(raw, grid, header, bounds.used, request)
    columns, first = zip(bounds.used, zip(*grid, strict=True), strict=True), raw.first_column
    rows = [
        TextRow(j + first, list(cells)) for j, cells in columns if j not in left_out and any(cells)
    ]
    if not rows:
        raise DataError(f"dataset.ignore leaves no sample in {raw.path.name}. Name fewer.")
    if header is not None and request.id_column is None:
        rows = _with_numbers_as_ids(rows, header)
    width = max(len(row.cells) for row in raw.rows)
    return replace(
        raw,
        rows=rows,
        slot_lines=[j + first for j in range(width) if j not in left_out],
        column_lines=[raw.rows[i].line for i in kept],
    )


def _bounds_across(raw: RawTable, request: LoadRequest) -> TableBounds:
    """Here the header is the line of ids. The `header` key speaks of the turned table instead."""
    id_names = {name for name in request.key_names if not _names_a_role(name, request)}
    try:
        return find_bounds(raw, request, id_names, None)
    except AmbiguousHeaderError:
        if request.id_column is None:
            request.caution(
                f"{raw.path.name} starts with a line of numbers that may name the samples. If "
                "it does, set dataset.id_column to its first cell, or to 1 if that is a number."
            )
        return find_bounds(raw, request, id_names, False)


def _names_a_role(name: str, request: LoadRequest) -> bool:
    """Whether a line that starts so holds the samples' labels or views."""
    given = (request.labels, request.label_name, request.view_column)
    return plain(name) in LABEL_NAMES | VIEW_NAMES | {plain(each) for each in given if each}


def _table_rows(raw: RawTable, bounds: TableBounds, request: LoadRequest) -> list[int]:
    """All but titles and footers. Several full lines may stand above the data."""
    grid = bounds.grid
    top = bounds.start if bounds.header is None else bounds.header
    above = [
        i
        for i in range(top)
        if grid[i][1:].count("") <= grid[top][1:].count("") or _names_a_role(grid[i][0], request)
    ]
    kept = [*above, *range(top, max(bounds.end, top + 1))]
    note_skipped(raw, kept, request)
    data = [i for i in range(bounds.start, bounds.end) if not _names_a_role(grid[i][0], request)]
    found = find_summaries([grid[i] for i in data], range(len(grid[0])), request)
    summaries = [data[i] for i in found.rows]
    report_summaries(raw.path, raw.unit, [raw.rows[i].line for i in summaries], request)
    return [i for i in kept if i not in summaries]


def _left_out_columns(
    raw: RawTable, grid: list[list[str]], header: int | None, used: list[int], request: LoadRequest
) -> set[int]:
    """The table's columns that are ignored, or that hold text on the features besides names."""
    names = [""] * len(used) if header is None else grid[header]
    ignored = [j for j, name in enumerate(names) if name and request.ignores(name)]
    remarks = _remark_columns(grid, [j for j in range(len(used)) if j not in ignored], header)
    if remarks:
        found = listing(names[j] or used[j] + raw.first_column for j in remarks)
        request.caution(f"{raw.path.name}: left out as no sample: column {found}.")
    return {used[j] for j in ignored + remarks}


def _remark_columns(grid: list[list[str]], free: list[int], header: int | None) -> list[int]:
    body = spread(grid if header is None else grid[header + 1 :])
    features = [cells for cells in body if any(map(looks_like_number, spread(cells[1:])))]
    texts = [j for j in free if _is_text_only([cells[j] for cells in features])]
    # The names come before the first sample, perhaps after a column that numbers the features.
    first_sample = next((j for j in free[1:] if j not in texts), None)
    if first_sample is None:
        return []
    leading = [j for j in texts if j < first_sample]
    names = max(leading, key=lambda j: len({cells[j] for cells in grid} - {""}), default=free[0])
    return [j for j in free if j < names or (j > names and j in texts)]


def _is_text_only(cells: list[str]) -> bool:
    return any(map(is_text, cells)) and not any(map(looks_like_number, cells))


def _with_numbers_as_ids(rows: list[TextRow], header: int) -> list[TextRow]:
    """Make a header of numbers the row index, so that it cannot pass for a feature."""
    if len(rows) < 2 or not all(looks_like_number(row.cells[header]) for row in rows[1:]):
        return rows
    line, names = rows[0]
    if looks_like_number(names[header]):  # a sample, as nothing names the features
        line, names, rows = 0, [f"feature {i}" for i in range(len(names))], [rows[0], *rows]
    return [TextRow(line, [*names[:header], "", *names[header + 1 :]]), *rows[1:]]
