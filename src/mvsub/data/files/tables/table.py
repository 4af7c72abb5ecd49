"""From a file's rows to a rectangle of text, without titles, padding and footers."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvsub.data.errors import DataError
from mvsub.data.files.contents import Description, NamedMatrix, Sheet
from mvsub.data.files.request import DecimalMark, Delimiter, LoadRequest
from mvsub.data.files.tables.headers import (
    TITLE_ROWS,
    find_start,
    heads_categories,
    is_unlike,
    spans_table,
    spread,
)
from mvsub.data.files.tables.numbers import (
    NotANumberError,
    is_text,
    looks_like_number,
    parse_numbers,
)
from mvsub.data.files.tables.rows import TextRow, read_rows
from mvsub.data.files.tables.sources import TableSource, description_of, line_unit, stem_of
from mvsub.views.names import listing
from mvsub.views.vocabulary import ID_NAMES, is_id_name, name_pattern, plain


@dataclass(frozen=True, eq=False)
class RawTable:
    """The rows of a file that are not empty. Once turned, they are its columns.

    Attributes:
        slot_lines: The lines that could stand for a sample, empty ones included.
        column_lines: The line that each column came from, if the table is turned.
        sample_lines: The header and GEO's `!Sample_…` lines, which are no part of `rows`.
    """

    path: TableSource
    delimiter: Delimiter
    rows: list[TextRow]
    slot_lines: Sequence[int]
    column_lines: list[int] | None = None
    sample_lines: Sequence[list[str]] = ()

    @cached_property
    def grid(self) -> list[list[str]]:
        """The header and the data, roughly; to judge the table by before it is read with care."""
        width = len(self.rows[len(self.rows) // 2].cells)
        rows = [row.cells for row in self.rows if len(row.cells) == width]
        rows = rows[next((i for i, cells in enumerate(rows) if spans_table(cells)), 0) :]
        margin = next(j for j in range(width) if any(cells[j] for cells in rows))
        return [cells[margin:] for cells in rows] if margin else rows

    @property
    def unit(self) -> str:
        """What the file's reader would call one of `rows`."""
        return line_unit(self.path) if self.column_lines is None else "column"

    @property
    def first_column(self) -> int:
        """The number that the file's reader would give the first of a row's cells."""
        return 1 + (self.path.margin if isinstance(self.path, Sheet) else 0)


@dataclass(frozen=True, eq=False)
class TableBounds:
    """A table's cells without its empty columns, and the indices of its parts.

    Attributes:
        used: The table's columns that `grid` keeps.
        start, end: The data is `grid[start:end]`.
    """

    grid: list[list[str]]
    used: list[int]
    header: int | None
    start: int
    end: int


def read_raw_table(path: TableSource, request: LoadRequest) -> RawTable:
    rows, delimiter = read_rows(path, request, request.skip_rows)
    geo = {row.line: row.cells for row in rows if "".join(row.cells[:1]).startswith("!Sample_")}
    rows = [row for row in rows if row.line not in geo]
    filled = _with_whole_titles(_without_comments([row for row in rows if any(row.cells)]))
    if not filled:
        raise DataError(f"{path.name} is empty. Export it again.")
    width = max(len(row.cells) for row in filled)
    request.check_size(8 * width * len(filled))
    # A line without even a delimiter is only spacing, unless the table has a single column.
    slot_lines = [row.line for row in rows if width == 1 or len(row.cells) > 1]
    raw = RawTable(path, delimiter, _with_corner(filled, delimiter), slot_lines)
    return replace(raw, sample_lines=[raw.grid[0], *geo.values()]) if geo else raw


def find_bounds(
    raw: RawTable, request: LoadRequest, key_names: Collection[str], header: bool | None
) -> TableBounds:
    """Find the header and the data, and refuse rows that do not line up."""
    rows = raw.rows
    width = max(len(row.cells) for row in rows)
    used = [j for j in range(width) if any(j < len(r.cells) and r.cells[j] for r in rows)]
    grid = [row.cells + [""] * (width - len(row.cells)) for row in rows]
    if len(used) < width:
        grid = [[cells[j] for j in used] for cells in grid]
    found, start = find_start(grid, key_names, header, raw.path.name)
    end = _end_of_data(rows, start)
    if start < end:
        _check_widths(rows[start:end], None if found is None else rows[found], raw.path)
        _refuse_split_decimals(rows[:start], rows[start:end], raw, request)
    return TableBounds(grid, used, found, start, end)


def note_skipped(raw: RawTable, kept: Sequence[int], request: LoadRequest) -> None:
    """Say which of the table's rows are not among those `kept`."""
    if skipped := sorted(set(range(len(raw.rows))).difference(kept)):
        request.note(
            f"{raw.path.name}: skipped as a title, units or a footer: {raw.unit} "
            f"{listing(raw.rows[i].line for i in skipped)}."
        )


def _without_comments(rows: list[TextRow]) -> list[TextRow]:
    """Lines that start with # are no header if one follows them, as in cBioPortal's files."""
    start = next((i for i, row in enumerate(rows) if not row.cells[0].startswith("#")), 0)
    return rows[start:] if rows and is_id_name(rows[start].cells[0]) else rows


def _usual_width(rows: Sequence[TextRow]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _with_whole_titles(rows: list[TextRow]) -> list[TextRow]:
    """Rejoin a title that its commas split into more cells than the header below it has."""
    width = max((len(row.cells) for row in rows[len(rows) // 2 :]), default=0)
    for index, row in enumerate(rows[:TITLE_ROWS]):
        if len(row.cells) == width and all(map(is_text, filter(None, row.cells))):
            above = rows[:index]
            whole = [
                TextRow(r.line, [" ".join(r.cells)]) if any(r.cells[width:]) else r for r in above
            ]
            return whole + rows[index:]
    return rows


def _with_corner(rows: list[TextRow], delimiter: Delimiter) -> list[TextRow]:
    """Give R's header the cell that write.table leaves out above the row names."""
    table = rows[: _end_of_data(rows, len(rows) // 2)]
    width = _usual_width(table[len(table) // 2 :])
    start = next(i for i, row in enumerate(table) if len(row.cells) == width)
    if start and _lacks_corner(table[start - 1].cells, [r.cells for r in table[start:]], delimiter):
        line, names = rows[start - 1]
        return [*rows[: start - 1], TextRow(line, ["", *names]), *rows[start:]]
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


def _end_of_data(rows: list[TextRow], start: int) -> int:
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


def _check_widths(body: list[TextRow], header: TextRow | None, path: TableSource) -> None:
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
    above: list[TextRow], body: list[TextRow], raw: RawTable, request: LoadRequest
) -> None:
    """One name above `1,5` is a column with decimal commas, or a title above two columns."""
    if raw.delimiter != "comma" or request.delimiter or not above or len(above[-1].cells) > 1:
        return
    widest = max(body, key=lambda row: len(list(filter(None, row.cells))))
    is_pair = len(widest.cells) == 2 and all(widest.cells)
    if is_pair and all("".join(row.cells).lstrip("-").isdigit() for row in body):
        raise DataError(
            f"{raw.path.name}, line {widest.line}: '{','.join(widest.cells)}' may be one number "
            "or two. Set dataset.decimal=comma for one, or dataset.delimiter=comma for two."
        )


@dataclass(frozen=True, eq=False)
class TextTable:
    """The samples of a file, without its title, padding and empty rows.

    Attributes:
        columns: The header's names, or the columns' numbers from 1 if there is no header.
        lines: Each row's line in the file, or its column there if the table was turned.
        slots: Each row's position if empty rows count too, as they may for missing views.
        n_slots: How many rows there are, counted that way.
        column_lines: Each column's line in the file, if the table was turned.
    """

    path: TableSource | NamedMatrix
    columns: list[str]
    has_header: bool
    cells: NDArray[np.object_]
    lines: NDArray[np.intp]
    slots: NDArray[np.intp]
    n_slots: int
    delimiter: Delimiter
    column_lines: list[int] | None = None

    def __len__(self) -> int:
        return len(self.cells)

    def column(self, index: int) -> list[str]:
        return self.cells[:, index].tolist()

    def find(self, name: str) -> int | None:
        """The column of this name, whatever its letter case."""
        alike = [i for i, own in enumerate(self.columns) if own.casefold() == name.casefold()]
        return self.columns.index(name) if name in self.columns else next(iter(alike), None)

    @property
    def unit(self) -> str:
        """What the file's reader would call a sample's place."""
        return line_unit(self.path) if self.column_lines is None else "column"

    def place(self, row: int, column: int | None = None) -> str:
        """Where a sample, or one of its cells, is in the file."""
        if column is None:
            return f"{self.path.name}, {self.unit} {self.lines[row]}"
        start = f"{self.path.name}, {line_unit(self.path)}"
        if self.column_lines is None:
            return f"{start} {self.lines[row]}, column {self.columns[column]}"
        return f"{start} {self.column_lines[column]}, column {self.lines[row]}"

    def without(self, rows: Collection[int]) -> Self:
        if not rows:
            return self
        kept = np.delete(np.arange(len(self)), list(rows))
        gone = np.sort(self.slots[list(rows)])
        return replace(
            self,
            cells=self.cells[kept],
            lines=self.lines[kept],
            slots=self.slots[kept] - np.searchsorted(gone, self.slots[kept]),
            n_slots=self.n_slots - len(gone),
        )

    def without_last_row(self) -> Self:
        return self.without([len(self) - 1])

    def description(self, columns: Sequence[int], **facts: Any) -> Description:
        """These columns, as a part of the sample table."""
        factors = self.path.factors if isinstance(self.path, Sheet) else ()
        frame = {}
        for j in columns:
            name, cells = self.columns[j], self.column(j)
            if not self.has_header:
                name = stem_of(self.path) if len(self.columns) < 3 and j == columns[-1] else name
            if name in factors:
                cells = pd.Categorical([None if cell == "<NA>" else cell for cell in cells])
            frame[f"{name} ({j + 1})" if name in frame else name] = cells
        return description_of(self.path, pd.DataFrame(frame), **facts)

    def numbers(self, columns: list[int], request: LoadRequest) -> NDArray[np.float64]:
        """The values of these columns, NaN where a cell has none."""
        cells, stated = self.cells[:, columns], request.decimal
        if isinstance(self.path, Sheet):
            stated = (
                self.path.decimal or stated
            )  # a cell of text must not change what a stored number is
        try:
            likely: DecimalMark = "comma" if self.delimiter == "semicolon" else "point"
            values, decimal = parse_numbers(cells, stated, likely)
        except NotANumberError as error:
            row, column = error.position
            place = f"{self.place(row, columns[column])}: {cells[row, column]!r}"
            name = self.columns[columns[column]]
            if error.is_ambiguous:
                raise DataError(
                    f"{place} may have a decimal mark or a thousands separator. Say which mark is "
                    "decimal with dataset.decimal=point or dataset.decimal=comma."
                ) from None
            raise DataError(
                f"{place} is not a plain number like the others. Correct it, delete the "
                f"{self.unit} if it is no sample (dataset.skip_rows=… skips a title), or leave the "
                f"feature out with dataset.ignore=[{name}]. If it holds categories, set "
                f"dataset.categorical=[{name}]."
            ) from None
        if decimal == "comma":
            request.note(f"{self.path.name} has decimal commas.")
        return values


def as_table(raw: RawTable, request: LoadRequest, *, may_be_text: bool = False) -> TextTable:
    """`may_be_text` if words in the first row can be a header though no numbers stand below."""
    if isinstance(raw.path, Sheet) and raw.path.has_header and raw.column_lines is None:
        request = request.model_copy(update={"header": True})
    listed = request.categorical_names(stem_of(raw.path))
    key_names = request.key_names | set(map(plain, listed))
    bounds = find_bounds(raw, request, key_names, request.header)
    if (
        (may_be_text or request.categorical)
        and request.header is None
        and _has_names_over_text(bounds)
    ):
        bounds = find_bounds(raw, request, key_names, True)
    header, start, end = bounds.header, bounds.start, bounds.end
    if start >= end:
        raise DataError(f"{raw.path.name} has column names but no rows of data. Export it again.")
    note_skipped(raw, [*([] if header is None else [header]), *range(start, end)], request)
    columns = [str(j + 1) for j in bounds.used] if header is None else bounds.grid[header]
    if request.header is None:
        _note_first_row(raw, bounds, request)

    after = raw.rows[start - 1].line if start else 0
    lines = np.array([row.line for row in raw.rows[start:end]])
    slot_lines = np.union1d([line for line in raw.slot_lines if line > after], lines)
    return TextTable(
        path=raw.path,
        columns=columns,
        has_header=header is not None,
        cells=np.array(bounds.grid[start:end], dtype=object),
        lines=lines,
        slots=np.searchsorted(slot_lines, lines),
        n_slots=len(slot_lines),
        delimiter=raw.delimiter,
        column_lines=raw.column_lines and [raw.column_lines[j] for j in bounds.used],
    )


def table_of_ids(matrix: NamedMatrix) -> TextTable:
    """A matrix's rows as a table of their ids alone, to be matched as any table's are."""
    n_rows = matrix.X.shape[0]
    rows, ids = np.arange(n_rows), np.array(matrix.rows or [""] * n_rows, dtype=object)
    return TextTable(matrix, ["id"], True, ids[:, None], rows + 1, rows, n_rows, "tab")


def _has_names_over_text(bounds: TableBounds) -> bool:
    """Whether a row of words heads a table in which no numbers showed a header."""
    rows = [cells for cells in bounds.grid[bounds.start : bounds.end] if spans_table(cells)]
    if bounds.header is not None or not rows:
        return False
    if len(rows) > 1 and name_pattern(rows[0][0]) == name_pattern(rows[1][0]):  # s1 above s2
        return False
    return all(is_text(cell) for cell in rows[0] if cell) and heads_categories(rows)


def _note_first_row(raw: RawTable, bounds: TableBounds, request: LoadRequest) -> None:
    """Say how a first row of numbers was read, if it could be read otherwise."""
    index = bounds.start if bounds.header is None else bounds.header
    corner, *cells = bounds.grid[index]
    place = f"{raw.path.name}, {raw.unit} {raw.rows[index].line}"
    if len(cells) < 2 or not all(map(looks_like_number, cells)):
        return
    ids = [row[0] for row in spread(bounds.grid[index + 1 : bounds.end])]
    if bounds.header is not None:
        request.note(f"{place} names the features. If it is a sample, set dataset.header=false.")
    elif ids and is_unlike(corner, ids) and all(map(str.isdigit, cells)):
        request.caution(
            f"{place} ({corner}) is read as a sample. If it names the features, set "
            "dataset.header=true."
        )
