"""The sheets of an .xlsx file as cells of text, which are then read as a CSV file's are."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mvsub.data.errors import DataError
from mvsub.data.files.names import LABEL_NAMES, plain, tidy
from mvsub.data.files.request import LoadRequest

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
BYTES_PER_CELL = 64  # a Python string, while a table is being read

_FORMULA_OR_MERGE = re.compile(rb"<(\w+:)?(f|mergeCell)[ >]")
_BYTES_PER_XML_BYTE = 10  # once openpyxl has made objects of it


@dataclass(frozen=True, eq=False)
class Worksheet:
    """A sheet that holds something. It has a `name` and a `stem`, as a table's file does.

    Attributes:
        cells: A rectangle from row 1, without the empty columns on either side.
        margin: How many empty columns there are on the left.
        has_fractions: Whether some cell is stored as a number with decimals.
        uncomputed: The address of a formula that has no stored result, if there is one.
        only_zero_results: Whether it has formulas, and each has the result 0.
    """

    file: Path
    title: str
    stem: str
    is_hidden: bool
    cells: list[list[str]]
    margin: int
    has_fractions: bool
    uncomputed: str | None
    only_zero_results: bool

    @property
    def name(self) -> str:
        return f"{self.file.name}, sheet {self.title}"

    def check_formulas(self, request: LoadRequest) -> None:
        """Programs that write formulas leave their results empty or 0, for Excel to compute."""
        cure = "Recalculate the workbook in Excel or LibreOffice, and save it."
        if self.uncomputed:
            raise DataError(f"{self.name}, {self.uncomputed} is a formula with no result. {cure}")
        if self.only_zero_results:
            request.caution(f"{self.name}: every formula gives 0, as if never computed. {cure}")


def read_workbook(path: Path, request: LoadRequest) -> list[Worksheet]:
    """The sheets that are not empty, in their order."""
    with _explaining_damage(path), closing(_Workbook(path, request)) as book:
        sheets = [book.read(sheet) for sheet in book.values.worksheets]
    return [sheet for sheet in sheets if sheet]


class _Workbook:
    def __init__(self, path: Path, request: LoadRequest) -> None:
        self._path, self._request = path, request
        with zipfile.ZipFile(path) as archive:
            parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
            self._xml_bytes = sum(part.file_size for part in parts)
            request.check_size(2 * self._xml_bytes)
            self._is_plain = not any(_FORMULA_OR_MERGE.search(archive.read(p)) for p in parts)
        self.values = self._open(read_only=True, data_only=True)

    def close(self) -> None:
        self.values.close()

    def read(self, sheet: Any) -> Worksheet | None:
        sheet.reset_dimensions()  # some programs declare them wrongly
        blanks: set[tuple[int, int]] = set()
        rows, has_fractions, n_cells = [], False, 0
        for row in sheet.iter_rows():
            rows.append([_as_text(cell, self._request) for cell in row])
            has_fractions = has_fractions or any(_is_fraction(cell.value) for cell in row)
            blanks.update((c.row, c.column) for c in row if c.data_type == "str")
            self._request.check_size(BYTES_PER_CELL * (n_cells := n_cells + len(row)))
        results = {} if self._is_plain else self._results(sheet.title, rows, blanks)
        used = {j for cells in rows for j, cell in enumerate(cells) if cell}
        if not used and not results:
            return None
        left, right = min(used, default=0), max(used, default=0) + 1
        self._request.check_size(8 * len(rows) * right)
        cells = [row[:right] + [""] * (right - len(row)) for row in rows]
        if not self._is_plain:
            _fill_merged(cells, self._as_written[sheet.title].merged_cells.ranges)
        return Worksheet(
            file=self._path,
            title=tidy(sheet.title),
            stem=tidy(sheet.title),
            is_hidden=sheet.sheet_state != "visible",
            cells=[row[left:] for row in cells],
            margin=left,
            has_fractions=has_fractions,
            uncomputed=next((place for place, text in results.items() if not text), None),
            only_zero_results=set(results.values()) == {"0"},
        )

    def _results(
        self, title: str, rows: list[list[str]], blanks: set[tuple[int, int]]
    ) -> dict[str, str]:
        """What is stored for each formula, but for those whose result is an empty text."""
        sheet = self._as_written[title]
        stored = (sheet.cell(i + 1, j + 1) for i, row in enumerate(rows) for j in range(len(row)))
        return {
            f"row {cell.row}, column {cell.column_letter}": rows[cell.row - 1][cell.column - 1]
            for cell in stored
            if cell.data_type == "f" and (cell.row, cell.column) not in blanks
        }

    @cached_property
    def _as_written(self) -> Any:
        """The slower reading, which alone shows formulas and merged cells."""
        self._request.check_size(_BYTES_PER_XML_BYTE * self._xml_bytes)
        return self._open()

    def _open(self, **options: bool) -> Any:
        from openpyxl import load_workbook  # Slow to import, and seldom needed.

        return load_workbook(self._path, keep_links=False, **options)


def _as_text(cell: Any, request: LoadRequest) -> str:
    """A number in full, however its cell rounds it; other values as they are shown."""
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float() if not value.is_integer() or abs(value) >= 1e16:
            return repr(value).replace(".", "," if request.decimal == "comma" else ".")
        case int() | float():
            padding = cell.number_format  # such as 000, which shows the id 7 as 007
            return str(int(value)).zfill(0 if padding.strip("0") else len(padding))
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case _:
            return " ".join(tidy(str(value)).splitlines())


def _is_fraction(value: object) -> bool:
    return isinstance(value, float) and not value.is_integer()


def _fill_merged(cells: list[list[str]], ranges: Any) -> None:
    """A cell merged down a column, or along a row of labels, holds for each place that it covers.

    Any other that is merged along a row is a title.
    """
    for block in ranges:
        rows, left = cells[block.min_row - 1 : block.max_row], block.min_col - 1
        if not rows or left >= len(rows[0]):
            continue
        is_label = plain(next(filter(None, rows[0][:left]), "")) in LABEL_NAMES
        if block.min_col == block.max_col or (is_label and len(rows) == 1):
            for row in rows:
                row[left : block.max_col] = [rows[0][left]] * len(row[left : block.max_col])


@contextmanager
def _explaining_damage(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles and other decoration
            yield
    except (DataError, PermissionError, MemoryError):
        raise
    except Exception as error:  # damage surfaces as almost any exception
        raise DataError(
            f"{path.name} cannot be read as a workbook ({error}). It may be damaged, locked with a "
            "password, or of another format. Save it again as .xlsx with no password, or set "
            f"dataset.ignore=[{path.name}]."
        ) from error
