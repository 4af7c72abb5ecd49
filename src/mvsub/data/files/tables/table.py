"""One CSV or TSV file as a rectangle of text, without its title, padding and empty rows."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mvsub.data.errors import DataError
from mvsub.data.files.names import ID_NAMES, LABEL_NAMES, VIEW_NAMES, listing, plain
from mvsub.data.files.request import Decimal, Delimiter, Request
from mvsub.data.files.tables.headers import TITLE_ROWS, find_start
from mvsub.data.files.tables.numbers import NotANumberError, is_text, parse_numbers
from mvsub.data.files.tables.rows import Row, read_rows


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of a file that hold data.

    Attributes:
        columns: The header's names, or the columns' numbers from 1 if there is no header.
        lines: Each row's line in the file.
        slots: Each row's position if empty rows count too, as they may for missing views.
        n_slots: How many rows there are, counted that way.
    """

    path: Path
    columns: list[str]
    has_header: bool
    cells: NDArray[np.object_]
    lines: NDArray[np.intp]
    slots: NDArray[np.intp]
    n_slots: int
    delimiter: Delimiter

    def __len__(self) -> int:
        return len(self.cells)

    def column(self, index: int) -> list[str]:
        return self.cells[:, index].tolist()

    def find(self, name: str) -> int | None:
        """The column of this name, whatever its letter case."""
        alike = [i for i, own in enumerate(self.columns) if own.casefold() == name.casefold()]
        return self.columns.index(name) if name in self.columns else next(iter(alike), None)

    def without_last_row(self) -> Self:
        return replace(self, cells=self.cells[:-1], lines=self.lines[:-1], slots=self.slots[:-1])

    def numbers(self, columns: list[int], request: Request) -> NDArray[np.float64]:
        """The values of these columns, NaN where a cell has none."""
        cells = self.cells[:, columns]
        try:
            likely: Decimal = "comma" if self.delimiter == "semicolon" else "point"
            values, decimal = parse_numbers(cells, request.decimal, likely)
        except NotANumberError as error:
            row, column = error.position
            name = self.columns[columns[column]]
            place = (
                f"{self.path.name}, line {self.lines[row]}, column {name}: {cells[row, column]!r}"
            )
            if error.is_ambiguous:
                raise DataError(
                    f"{place} may have a decimal mark or a thousands separator. Say which mark is "
                    "decimal with dataset.decimal=point or dataset.decimal=comma."
                ) from None
            raise DataError(
                f"{place} is not a plain number like the others. Correct it, delete the line if "
                "it is no sample (dataset.skip_rows=… skips a title), or leave the column out with "
                f"dataset.ignore=[{name}]."
            ) from None
        if decimal == "comma":
            request.note(f"{self.path.name} has decimal commas.")
        return values


def read_table(path: Path, request: Request) -> Table:
    rows, delimiter = read_rows(path, request, request.skip_rows)
    filled = _with_whole_titles([row for row in rows if any(row.cells)])
    if not filled:
        raise DataError(f"{path.name} is empty. Export it again.")
    width = max(len(row.cells) for row in filled)
    request.check_size(8 * width * len(filled))
    if request.orientation == "columns":
        rows = filled = _transposed(filled, width)
        width = len(filled[0].cells)
    used = [j for j in range(width) if any(j < len(r.cells) and r.cells[j] for r in filled)]
    grid = [row.cells + [""] * (width - len(row.cells)) for row in filled]
    if len(used) < width:
        grid = [[cells[j] for j in used] for cells in grid]

    header, start = find_start(grid, _key_names(request), request.header, path.name)
    end = _end_of_data(filled, start)
    if start >= end:
        raise DataError(f"{path.name} has column names but no rows of data. Export it again.")
    body = filled[start:end]
    _check_widths(body, None if header is None else filled[header], path)
    _refuse_split_decimals(filled[:start], body, delimiter, path, request)
    if skipped := [r.line for i, r in enumerate(filled) if i != header and not start <= i < end]:
        request.note(
            f"{path.name}: skipped as a title, units or a footer: line {listing(skipped)}."
        )
    if header is None:
        columns = [str(j + 1) for j in used]
    elif _has_r_row_names(filled[header], body):
        columns = ["", *grid[header][:-1]]
    else:
        columns = grid[header]

    # A line without even a delimiter is only spacing, unless the table has a single column.
    after = filled[start - 1].line if start else 0
    slot_lines = [r.line for r in rows if r.line > after and (width == 1 or len(r.cells) > 1)]
    lines = np.array([row.line for row in body])
    slot_lines = np.union1d(slot_lines, lines).tolist()
    return Table(
        path=path,
        columns=columns,
        has_header=header is not None,
        cells=np.array(grid[start:end], dtype=object),
        lines=lines,
        slots=np.searchsorted(slot_lines, lines),
        n_slots=len(slot_lines),
        delimiter=delimiter,
    )


def _key_names(request: Request) -> set[str]:
    given = [request.labels, request.label_name, request.id_column, request.view_column]
    return {*ID_NAMES, *LABEL_NAMES, *VIEW_NAMES, *(plain(name) for name in given if name)}


def _with_whole_titles(rows: list[Row]) -> list[Row]:
    """Rejoin a title that its commas split into more cells than the header below it has."""
    width = max((len(row.cells) for row in rows[len(rows) // 2 :]), default=0)
    for index, row in enumerate(rows[:TITLE_ROWS]):
        if len(row.cells) == width and all(map(is_text, row.cells)):
            above = rows[:index]
            whole = [Row(r.line, [" ".join(r.cells)]) if any(r.cells[width:]) else r for r in above]
            return whole + rows[index:]
    return rows


def _transposed(rows: list[Row], width: int) -> list[Row]:
    rows = [row for row in rows if any(row.cells[1:])] or rows  # no titles
    padded = [row.cells + [""] * (width - len(row.cells)) for row in rows]
    columns = enumerate(zip(*padded, strict=True), start=1)
    return [Row(number, list(cells)) for number, cells in columns]


def _end_of_data(rows: list[Row], start: int) -> int:
    """Where the footer starts: lines of prose without a delimiter, below a wider table."""
    end = len(rows)
    if start < end and len(rows[start].cells) > 1:
        while len(rows[end - 1].cells) == 1 and is_text(rows[end - 1].cells[0]):
            end -= 1
    return end


def _has_r_row_names(header: Row, body: list[Row]) -> bool:
    """R's write.table saves row names, by default 1, 2, 3…, with no cell above them."""
    n_names = len(header.cells)
    return plain(header.cells[0]) not in ID_NAMES and all(
        len(row.cells) == n_names + 1
        and row.cells[-1] != ""
        and (is_text(row.cells[0]) or row.cells[0] == str(number))
        for number, row in enumerate(body, start=1)
    )


def _check_widths(body: list[Row], header: Row | None, path: Path) -> None:
    """Refuse a row whose cells have slid sideways. Trailing empty cells may come and go."""
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    if header:
        usual = len(header.cells) + _has_r_row_names(header, body)
    for row in body:
        if any(row.cells[usual:]):
            raise DataError(
                f"{path.name}, line {row.line} has {len(row.cells)} cells where the table has "
                f"{usual} columns. Put quotation marks around a cell that holds the delimiter, or "
                "set dataset.delimiter=…."
            )


def _refuse_split_decimals(
    above: list[Row], body: list[Row], delimiter: Delimiter, path: Path, request: Request
) -> None:
    """One name above `1,5` is a column with decimal commas, or a title above two columns."""
    if delimiter != "comma" or request.delimiter or not above or len(above[-1].cells) > 1:
        return
    widest = max(body, key=lambda row: len(list(filter(None, row.cells))))
    is_pair = len(widest.cells) == 2 and all(widest.cells)
    if is_pair and all("".join(row.cells).lstrip("-").isdigit() for row in body):
        raise DataError(
            f"{path.name}, line {widest.line}: '{','.join(widest.cells)}' may be one number or "
            "two. Set dataset.decimal=comma for one, or dataset.delimiter=comma for two."
        )
