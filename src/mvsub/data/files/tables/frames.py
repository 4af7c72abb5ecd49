"""A file's rows as a rectangle, and where its header and its data lie within that."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mvsub.data.errors import DataError
from mvsub.data.files.names import ID_NAMES, listing, plain
from mvsub.data.files.request import Delimiter, Request
from mvsub.data.files.tables.headers import TITLE_ROWS, find_start
from mvsub.data.files.tables.numbers import is_text, looks_like_number
from mvsub.data.files.tables.rows import Row, read_rows
from mvsub.data.files.tables.sources import Source, line_unit
from mvsub.data.files.tables.workbooks import Worksheet


@dataclass(frozen=True, eq=False)
class Frame:
    """The rows of a file that are not empty. Once turned, they are its columns.

    Attributes:
        slot_lines: The lines that could stand for a sample, empty ones included.
        column_lines: The line that each column came from, if the frame is turned.
    """

    path: Source
    delimiter: Delimiter
    rows: list[Row]
    slot_lines: Sequence[int]
    column_lines: list[int] | None = None

    @property
    def unit(self) -> str:
        """What the file's reader would call one of `rows`."""
        return line_unit(self.path) if self.column_lines is None else "column"

    @property
    def first_column(self) -> int:
        """The number that the file's reader would give the first of a row's cells."""
        return 1 + (self.path.margin if isinstance(self.path, Worksheet) else 0)


@dataclass(frozen=True, eq=False)
class Layout:
    """A frame's cells without its empty columns, and the indices of its parts.

    Attributes:
        used: The frame's columns that `grid` keeps.
        start, end: The data is `grid[start:end]`.
    """

    grid: list[list[str]]
    used: list[int]
    header: int | None
    start: int
    end: int


def read_frame(path: Source, request: Request) -> Frame:
    rows, delimiter = read_rows(path, request, request.skip_rows)
    filled = _with_whole_titles([row for row in rows if any(row.cells)])
    if not filled:
        raise DataError(f"{path.name} is empty. Export it again.")
    width = max(len(row.cells) for row in filled)
    request.check_size(8 * width * len(filled))
    # A line without even a delimiter is only spacing, unless the table has a single column.
    slot_lines = [row.line for row in rows if width == 1 or len(row.cells) > 1]
    return Frame(path, delimiter, _with_corner(filled, delimiter), slot_lines)


def lay_out(
    frame: Frame, request: Request, key_names: Collection[str], header: bool | None
) -> Layout:
    """Find the header and the data, and refuse rows that do not line up."""
    rows = frame.rows
    width = max(len(row.cells) for row in rows)
    used = [j for j in range(width) if any(j < len(r.cells) and r.cells[j] for r in rows)]
    grid = [row.cells + [""] * (width - len(row.cells)) for row in rows]
    if len(used) < width:
        grid = [[cells[j] for j in used] for cells in grid]
    found, start = find_start(grid, key_names, header, frame.path.name)
    end = _end_of_data(rows, start)
    if start < end:
        _check_widths(rows[start:end], None if found is None else rows[found], frame.path)
        _refuse_split_decimals(rows[:start], rows[start:end], frame, request)
    return Layout(grid, used, found, start, end)


def note_skipped(frame: Frame, kept: Sequence[int], request: Request) -> None:
    """Say which of the frame's rows are not among those `kept`."""
    if skipped := sorted(set(range(len(frame.rows))).difference(kept)):
        request.note(
            f"{frame.path.name}: skipped as a title, units or a footer: {frame.unit} "
            f"{listing(frame.rows[i].line for i in skipped)}."
        )


def _usual_width(rows: Sequence[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _with_whole_titles(rows: list[Row]) -> list[Row]:
    """Rejoin a title that its commas split into more cells than the header below it has."""
    width = max((len(row.cells) for row in rows[len(rows) // 2 :]), default=0)
    for index, row in enumerate(rows[:TITLE_ROWS]):
        if len(row.cells) == width and all(map(is_text, filter(None, row.cells))):
            above = rows[:index]
            whole = [Row(r.line, [" ".join(r.cells)]) if any(r.cells[width:]) else r for r in above]
            return whole + rows[index:]
    return rows


def _with_corner(rows: list[Row], delimiter: Delimiter) -> list[Row]:
    """Give R's header the cell that write.table leaves out above the row names."""
    table = rows[: _end_of_data(rows, len(rows) // 2)]
    width = _usual_width(table[len(table) // 2 :])
    start = next(i for i, row in enumerate(table) if len(row.cells) == width)
    if start and _lacks_corner(table[start - 1].cells, [r.cells for r in table[start:]], delimiter):
        line, names = rows[start - 1]
        return [*rows[: start - 1], Row(line, ["", *names]), *rows[start:]]
    return rows


def _lacks_corner(names: list[str], body: list[list[str]], delimiter: Delimiter) -> bool:
    if any(len(cells) != len(names) + 1 for cells in body):
        return False
    if not any(cells[-1] for cells in body):  # just a trailing delimiter
        return False
    if len(names) == 1 and (" " in names[0] or not looks_like_number(body[0][1])):  # a title
        return False
    if list(map(is_text, names)) == list(map(is_text, body[0][:-1])):  # a sample, cut short
        return all(map(is_text, names))
    row_names = [cells[0] for cells in body]
    if delimiter != "comma":
        return all(map(is_text, row_names)) or len(set(row_names)) == len(body)
    # A decimal comma also makes one cell too many.
    is_named = all(is_text(name) or name == str(i) for i, name in enumerate(row_names, start=1))
    return is_named and len(names) > 1 and plain(names[0]) not in ID_NAMES


def _end_of_data(rows: list[Row], start: int) -> int:
    """Where the footer starts: lines of prose below a wider table."""
    end = len(rows)
    if start < end and len(rows[start].cells) > 1:
        while end > start + 1 and _is_prose(rows[end - 1].cells, rows[start].cells):
            end -= 1
    return end


def _is_prose(cells: list[str], sample: list[str]) -> bool:
    """An id above empty cells is a sample that lacks this view, unless it is unlike other ids."""
    is_unlike_an_id = len(cells) == 1 or len(cells[0].split()) > len(sample[0].split()) + 1
    return is_text(cells[0]) and not any(cells[1:]) and is_unlike_an_id


def _check_widths(body: list[Row], header: Row | None, path: Source) -> None:
    """Refuse a row whose cells have slid sideways. Trailing empty cells may come and go."""
    usual = len(header.cells) if header else _usual_width(body)
    for row in body:
        if any(row.cells[usual:]):
            raise DataError(
                f"{path.name}, line {row.line} has {len(row.cells)} cells where the table has "
                f"{usual} columns. Put quotation marks around a cell that holds the delimiter, or "
                "set dataset.delimiter=…."
            )


def _refuse_split_decimals(
    above: list[Row], body: list[Row], frame: Frame, request: Request
) -> None:
    """One name above `1,5` is a column with decimal commas, or a title above two columns."""
    if frame.delimiter != "comma" or request.delimiter or not above or len(above[-1].cells) > 1:
        return
    widest = max(body, key=lambda row: len(list(filter(None, row.cells))))
    is_pair = len(widest.cells) == 2 and all(widest.cells)
    if is_pair and all("".join(row.cells).lstrip("-").isdigit() for row in body):
        raise DataError(
            f"{frame.path.name}, line {widest.line}: '{','.join(widest.cells)}' may be one number "
            "or two. Set dataset.decimal=comma for one, or dataset.delimiter=comma for two."
        )
