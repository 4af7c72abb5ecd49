"""A frame with samples in columns, turned so that it is read like any other."""

from dataclasses import replace

from mvsub.data.errors import DataError
from mvsub.data.files.names import LABEL_NAMES, VIEW_NAMES, listing, plain
from mvsub.data.files.request import Request
from mvsub.data.files.tables.frames import Frame, Layout, lay_out, note_skipped
from mvsub.data.files.tables.headers import AmbiguousHeaderError, spread
from mvsub.data.files.tables.numbers import is_text, looks_like_number
from mvsub.data.files.tables.rows import Row
from mvsub.data.files.tables.summaries import find_summaries, report_summaries


def turn(frame: Frame, request: Request) -> Frame:
    """The file's columns as rows, without what surrounds the table or describes its features."""
    layout = _lay_out(frame, request)
    kept = _table_rows(frame, layout, request)
    grid = [layout.grid[i] for i in kept]
    header = None if layout.header is None else kept.index(layout.header)
    if header is not None and _names_a_role(grid[header][0], request):
        header = 0 if header else None
    left_out = _left_out_columns(frame, grid, header, layout.used, request)
    columns, first = zip(layout.used, zip(*grid, strict=True), strict=True), frame.first_column
    rows = [Row(j + first, list(cells)) for j, cells in columns if j not in left_out and any(cells)]
    if not rows:
        raise DataError(f"dataset.ignore leaves no sample in {frame.path.name}. Name fewer.")
    if header is not None and request.id_column is None:
        rows = _with_numbers_as_ids(rows, header)
    width = max(len(row.cells) for row in frame.rows)
    return replace(
        frame,
        rows=rows,
        slot_lines=[j + first for j in range(width) if j not in left_out],
        column_lines=[frame.rows[i].line for i in kept],
    )


def _lay_out(frame: Frame, request: Request) -> Layout:
    """Here the header is the line of ids. The `header` key speaks of the turned table instead."""
    id_names = {name for name in request.key_names if not _names_a_role(name, request)}
    try:
        return lay_out(frame, request, id_names, None)
    except AmbiguousHeaderError:
        if request.id_column is None:
            request.caution(
                f"{frame.path.name} starts with a line of numbers that may name the samples. If "
                "it does, set dataset.id_column to its first cell, or to 1 if that is a number."
            )
        return lay_out(frame, request, id_names, False)


def _names_a_role(name: str, request: Request) -> bool:
    """Whether a line that starts so holds the samples' labels or views."""
    given = (request.labels, request.label_name, request.view_column)
    return plain(name) in LABEL_NAMES | VIEW_NAMES | {plain(each) for each in given if each}


def _table_rows(frame: Frame, layout: Layout, request: Request) -> list[int]:
    """All but titles and footers. Several full lines may stand above the data."""
    grid = layout.grid
    top = layout.start if layout.header is None else layout.header
    above = [
        i
        for i in range(top)
        if grid[i][1:].count("") <= grid[top][1:].count("") or _names_a_role(grid[i][0], request)
    ]
    kept = [*above, *range(top, max(layout.end, top + 1))]
    note_skipped(frame, kept, request)
    data = [i for i in range(layout.start, layout.end) if not _names_a_role(grid[i][0], request)]
    found = find_summaries([grid[i] for i in data], range(len(grid[0])), request)
    summaries = [data[i] for i in found.rows]
    report_summaries(frame.path, frame.unit, [frame.rows[i].line for i in summaries], request)
    return [i for i in kept if i not in summaries]


def _left_out_columns(
    frame: Frame, grid: list[list[str]], header: int | None, used: list[int], request: Request
) -> set[int]:
    """The frame's columns that are ignored, or that hold text on the features besides names."""
    names = [""] * len(used) if header is None else grid[header]
    ignored = [j for j, name in enumerate(names) if name and request.ignores(name)]
    remarks = _remark_columns(grid, [j for j in range(len(used)) if j not in ignored], header)
    if remarks:
        found = listing(names[j] or used[j] + frame.first_column for j in remarks)
        request.caution(f"{frame.path.name}: left out as no sample: column {found}.")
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


def _with_numbers_as_ids(rows: list[Row], header: int) -> list[Row]:
    """Make a header of numbers the row index, so that it cannot pass for a feature."""
    if len(rows) < 2 or not all(looks_like_number(row.cells[header]) for row in rows[1:]):
        return rows
    line, names = rows[0]
    if looks_like_number(names[header]):  # a sample, as nothing names the features
        line, names, rows = 0, [f"feature {i}" for i in range(len(names))], [rows[0], *rows]
    return [Row(line, [*names[:header], "", *names[header + 1 :]]), *rows[1:]]
