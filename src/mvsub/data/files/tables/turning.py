"""Turning a table that has samples in columns, without what only describes its features."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd

from mvsub.data.errors import DataError
from mvsub.data.files.contents import Description
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.headers import AmbiguousHeaderError, is_numeric_column, spread
from mvsub.data.files.tables.numbers import is_text, looks_like_number
from mvsub.data.files.tables.rows import TextRow
from mvsub.data.files.tables.sources import description_of
from mvsub.data.files.tables.summaries import find_summaries, report_summaries
from mvsub.data.files.tables.table import RawTable, TableBounds, find_bounds, note_skipped
from mvsub.views.names import listing
from mvsub.views.vocabulary import (
    LABEL_NAMES,
    VIEW_NAMES,
    is_annotation_name,
    is_axis_name,
    is_row_index,
    plain,
)

# How HTSeq and STAR tally the reads that belong to no gene.
_TALLIES = frozenset(
    {"__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique"}
    | {"N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"}
)


def turn(raw: RawTable, request: LoadRequest) -> RawTable:
    """The file's columns as rows, without what surrounds the table or describes its features."""
    bounds = _bounds_across(raw, request)
    kept = _table_rows(raw, bounds, request)
    grid = [bounds.grid[i] for i in kept]
    header = None if bounds.header is None else kept.index(bounds.header)
    if header is not None and _names_a_role(grid[header][0], request):
        header = 0 if header else None
    used = bounds.used
    if header is not None and (start := names_column(grid[header], grid[header + 1 :])):
        index = [0] if is_row_index(grid[header][0]) else []
        order = [start, *(j for j in range(len(used)) if j != start and j not in index)]
        grid, used = [[cells[j] for j in order] for cells in grid], [used[j] for j in order]
    left_out = _left_out_columns(raw, grid, header, used, request)
    columns, first = zip(used, zip(*grid, strict=True), strict=True), raw.first_column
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


def names_column(header: list[str], body: list[list[str]]) -> int:
    """The first column, unless that holds numbers and a later one has the names of genes."""
    if is_axis_name(header[0]) or not is_numeric_column([cells[0] for cells in spread(body)]):
        return 0
    for j in dict.fromkeys([*range(1, min(len(header), 3)), len(header) - 1]):
        cells = [row[j] for row in spread(body)]
        are_names = len(set(cells)) == len(cells) and not is_numeric_column(cells)
        if is_axis_name(header[j]) and are_names:
            return j
    return 0


def geo_description(raw: RawTable) -> Description:
    """What the `!Sample_…` lines of a GEO series matrix say of each sample.

    A cell such as `tissue: liver` goes to the column `tissue`, whichever line it stands in.
    """
    (_, *ids), *lines = raw.sample_lines
    columns: dict[str, dict[int, str]] = defaultdict(dict)
    for key, *cells in lines:
        for row, cell in enumerate(cells[: len(ids)]):
            name, colon, value = cell.partition(":")
            if not (colon and key.startswith("!Sample_characteristics")):
                name, value = key.removeprefix("!Sample_"), cell
            columns[name.strip()].setdefault(row, value.strip())
    frame = pd.DataFrame(columns, index=range(len(ids)), dtype=object)
    return description_of(raw.path, frame, ids=ids)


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
    summaries = [data[i] for i in found.rows] + [i for i in data if grid[i][0] in _TALLIES]
    report_summaries(raw.path, raw.unit, [raw.rows[i].line for i in summaries], request)
    return [i for i in kept if i not in summaries]


def _left_out_columns(
    raw: RawTable, grid: list[list[str]], header: int | None, used: list[int], request: LoadRequest
) -> set[int]:
    """The table's columns that are ignored, or that say more of the features than their names."""
    names = [""] * len(used) if header is None else grid[header]
    ignored = [j for j, name in enumerate(names) if name and request.ignores(name)]
    free = [j for j in range(len(used)) if j not in ignored]
    remarks = _remark_columns(grid, free, header)
    if remarks:
        found = listing(names[j] or used[j] + raw.first_column for j in remarks)
        request.caution(f"{raw.path.name}: left out as no sample: column {found}.")
    return {used[j] for j in ignored + remarks}


def _remark_columns(grid: list[list[str]], free: list[int], header: int | None) -> list[int]:
    body = spread(grid if header is None else grid[header + 1 :])
    features = [cells for cells in body if any(map(looks_like_number, spread(cells[1:])))]
    texts = [j for j in free if _is_text_only([cells[j] for cells in features])]
    named = [j for j in free[1:] if header is not None and is_annotation_name(grid[header][j])]
    # The names come before the first sample, perhaps after a column that numbers the features.
    first_sample = next((j for j in free[1:] if j not in texts + named), None)
    if first_sample is None:
        return []
    is_named_first = header is not None and is_axis_name(grid[header][free[0]])
    leading = [] if is_named_first else [j for j in texts if j < first_sample]
    names = max(leading, key=lambda j: len({cells[j] for cells in grid} - {""}), default=free[0])
    return [j for j in free if j < names or (j > names and j in texts + named)]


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
