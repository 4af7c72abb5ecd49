"""One file or sheet as a rectangle of text with a row per sample."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mvsub.data.errors import DataError
from mvsub.data.files.names import plain
from mvsub.data.files.request import Decimal, Delimiter, Request
from mvsub.data.files.tables.frames import Frame, Layout, lay_out, note_skipped, read_frame
from mvsub.data.files.tables.headers import spans_table, spread
from mvsub.data.files.tables.numbers import (
    NotANumberError,
    is_text,
    looks_like_number,
    parse_numbers,
)
from mvsub.data.files.tables.numeric_headers import is_unlike
from mvsub.data.files.tables.sources import Source, line_unit, stem_of
from mvsub.data.files.tables.turning import turn
from mvsub.data.files.tables.workbooks import Worksheet


@dataclass(frozen=True, eq=False)
class Table:
    """The samples of a file, without its title, padding and empty rows.

    Attributes:
        columns: The header's names, or the columns' numbers from 1 if there is no header.
        lines: Each row's line in the file, or its column there if the table was turned.
        slots: Each row's position if empty rows count too, as they may for missing views.
        n_slots: How many rows there are, counted that way.
        column_lines: Each column's line in the file, if the table was turned.
    """

    path: Source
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

    def numbers(self, columns: list[int], request: Request) -> NDArray[np.float64]:
        """The values of these columns, NaN where a cell has none."""
        cells, stated = self.cells[:, columns], request.decimal
        if isinstance(self.path, Worksheet) and self.path.has_fractions:
            stated = stated or "point"  # a cell of text must not change what a stored number is
        try:
            likely: Decimal = "comma" if self.delimiter == "semicolon" else "point"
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


def read_table(path: Source, request: Request) -> Table:
    frame = read_frame(path, request)
    is_turned = request.orientation_of(stem_of(path), path.name) == "columns"
    return as_table(turn(frame, request) if is_turned else frame, request)


def as_table(frame: Frame, request: Request) -> Table:
    listed = request.categorical_names(stem_of(frame.path))
    key_names = request.key_names | set(map(plain, listed))
    layout = lay_out(frame, request, key_names, request.header)
    if request.categorical and request.header is None and _has_names_over_text(layout):
        layout = lay_out(frame, request, key_names, True)
    header, start, end = layout.header, layout.start, layout.end
    if start >= end:
        raise DataError(f"{frame.path.name} has column names but no rows of data. Export it again.")
    note_skipped(frame, [*([] if header is None else [header]), *range(start, end)], request)
    columns = [str(j + 1) for j in layout.used] if header is None else layout.grid[header]
    if request.header is None:
        _note_first_row(frame, layout, request)

    after = frame.rows[start - 1].line if start else 0
    lines = np.array([row.line for row in frame.rows[start:end]])
    slot_lines = np.union1d([line for line in frame.slot_lines if line > after], lines)
    return Table(
        path=frame.path,
        columns=columns,
        has_header=header is not None,
        cells=np.array(layout.grid[start:end], dtype=object),
        lines=lines,
        slots=np.searchsorted(slot_lines, lines),
        n_slots=len(slot_lines),
        delimiter=frame.delimiter,
        column_lines=frame.column_lines and [frame.column_lines[j] for j in layout.used],
    )


def _has_names_over_text(layout: Layout) -> bool:
    """Where no numbers show a header, it is a row of words that their columns never repeat."""
    rows = [cells for cells in layout.grid[layout.start : layout.end] if spans_table(cells)]
    if layout.header is not None or len(rows) < 2:
        return False
    columns = [cells for cells in zip(*rows, strict=True) if cells[0]]
    return all(is_text(name) and name not in cells for name, *cells in columns)


def _note_first_row(frame: Frame, layout: Layout, request: Request) -> None:
    """Say how a first row of numbers was read, if it could be read otherwise."""
    index = layout.start if layout.header is None else layout.header
    corner, *cells = layout.grid[index]
    place = f"{frame.path.name}, {frame.unit} {frame.rows[index].line}"
    if len(cells) < 2 or not all(map(looks_like_number, cells)):
        return
    ids = [row[0] for row in spread(layout.grid[index + 1 : layout.end])]
    if layout.header is not None:
        request.note(f"{place} names the features. If it is a sample, set dataset.header=false.")
    elif ids and is_unlike(corner, ids) and all(map(str.isdigit, cells)):
        request.caution(
            f"{place} ({corner}) is read as a sample. If it names the features, set "
            "dataset.header=true."
        )
