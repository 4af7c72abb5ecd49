"""A text file as rows of cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mvsub.data.errors import DataError
from mvsub.data.files.request import Delimiter, Request
from mvsub.data.files.tables.numbers import is_text

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")

_CHARACTERS: dict[Delimiter, str] = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_BYTES_PER_CELL = 64  # a Python string, while the table is being read
_SAMPLE_ROWS = 60


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(path: Path, request: Request, skip_rows: int) -> tuple[list[Row], Delimiter]:
    """Every row after the first `skip_rows`, empty ones included, and what separates the cells."""
    request.check_size(path.stat().st_size)
    try:
        text = path.read_text(encoding=request.encoding)
    except UnicodeError:
        raise DataError(
            f"{path.name} is not {request.encoding} text. Save it as CSV UTF-8, or name its "
            "encoding, such as dataset.encoding=gbk, cp1252 or utf-16."
        ) from None
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff").replace("\0", ""))
    delimiter = request.delimiter
    if declared := re.match(r'"?sep=(.)"?\n', text, flags=re.IGNORECASE):  # Excel's convention
        by_character = {character: name for name, character in _CHARACTERS.items()}
        delimiter, skip_rows = delimiter or by_character.get(declared[1]), max(skip_rows, 1)
    try:
        delimiter = delimiter or _find_delimiter(_head(text, skip_rows), request)
        n_cells = text.count(_CHARACTERS.get(delimiter, " ")) + text.count("\n")
        request.check_size(len(text) + _BYTES_PER_CELL * n_cells)
        return list(islice(_split(text, delimiter, strict=True), skip_rows, None)), delimiter
    except csv.Error as error:
        raise DataError(
            f"{path.name} is not a well-formed table ({error}). Look for a quotation mark that "
            "is never closed, or set dataset.delimiter=…."
        ) from None


def _split(text: str, delimiter: Delimiter, *, strict: bool = False) -> Iterator[Row]:
    if delimiter == "space":
        # numpy.savetxt puts # before its header.
        lines = enumerate(io.StringIO(text), start=1)
        yield from (Row(number, line.lstrip("#").split()) for number, line in lines)
        return
    reader = csv.reader(io.StringIO(text), delimiter=_CHARACTERS[delimiter], skipinitialspace=True)
    line, has_open_quote = 0, strict and text.count('"') % 2
    for cells in reader:
        # An open quotation mark swallows the lines that follow, delimiters and all.
        if has_open_quote and reader.line_num > line + 1:
            raise csv.Error(f"a quotation starts on line {line + 1}")
        line = reader.line_num
        yield Row(line, [cell.strip() for cell in cells])


def _head(text: str, skip_rows: int) -> str:
    end = skip_rows + _SAMPLE_ROWS
    return "\n".join(text.split("\n", end)[skip_rows:end])


def _find_delimiter(head: str, request: Request) -> Delimiter:
    """Of the delimiters that split most rows, the one that leaves fewest others inside text."""
    leftovers: dict[Delimiter, int] = {}
    for delimiter in _CHARACTERS:
        rows = _sample(head, delimiter)
        splits = [len(cells) > 1 for cells in rows]
        if splits and (2 * sum(splits) >= len(splits) or all(splits[-2:])):
            cells = (cell for cells in rows for cell in cells if re.search("[\t;,|]", cell))
            leftovers[delimiter] = sum(map(is_text, cells))
    if request.decimal == "comma" and '"' not in head:
        leftovers.pop("comma", None)
    if leftovers:
        return min(leftovers, key=leftovers.__getitem__)
    rows = _sample(head, "space")
    if 2 * sum(len(cells) > 1 and not any(map(is_text, cells)) for cells in rows) >= len(rows):
        return "space"
    return "tab"  # a single column, whose commas are then its own


def _sample(head: str, delimiter: Delimiter) -> list[list[str]]:
    try:
        return [row.cells for row in _split(head, delimiter) if any(row.cells)]
    except csv.Error:  # with the wrong delimiter, a wide row is one overlong cell
        return []
