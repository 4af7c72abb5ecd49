"""A text file or a sheet as rows of cells."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mvsub.data.errors import DataError
from mvsub.data.files.contents import BYTES_PER_CELL, Sheet
from mvsub.data.files.request import Delimiter, LoadRequest
from mvsub.data.files.tables.numbers import is_text, looks_like_number
from mvsub.data.files.tables.sources import TableSource, is_gzipped, is_workbook, sheets_of
from mvsub.views.vocabulary import as_seen

_CHARACTERS: dict[Delimiter, str] = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_SAMPLE_ROWS = 60
_QUOTED = r'"[^"]*"'
_SPACED = re.compile(rf"({_QUOTED}|[\w.+-]+(,\d+)?)( +({_QUOTED}|[\w.+-]+(,\d+)?))+")
_ADVICE_ON_KEYS = re.compile(r", or [^.]*dataset\..*")
_GEO_NOTE = re.compile(r'^"?!(?!Sample_).*', flags=re.MULTILINE)
_BARE_IN_R = {"NA", "NaN", "Inf", "TRUE", "FALSE", "e"}


class TextRow(NamedTuple):
    line: int
    cells: list[str]


def read_rows(
    path: TableSource, request: LoadRequest, skip_rows: int
) -> tuple[list[TextRow], Delimiter]:
    """Every row after the first `skip_rows`, empty ones included, and what separates the cells."""
    if isinstance(path, Sheet):
        path.check_formulas(request)
        return [TextRow(*row) for row in enumerate(path.cells, start=1)][skip_rows:], "tab"
    try:
        text = _read_text(path, request)
    except UnicodeError:
        raise DataError(
            f"{path.name} is not {request.encoding} text. Save it as CSV UTF-8, or name its "
            "encoding, such as dataset.encoding=gbk, cp1252 or utf-16."
        ) from None
    text, delimiter = _with_r_missing_marked(as_seen(text)), request.delimiter
    if declared := re.match(r'"?sep=(.)"?\n', text, flags=re.IGNORECASE):  # Excel's convention
        by_character = {character: name for name, character in _CHARACTERS.items()}
        delimiter, skip_rows = delimiter or by_character.get(declared[1]), max(skip_rows, 1)
    if text.startswith(("!", '"!')):  # GEO's notes, which fill the top of the file
        text = _GEO_NOTE.sub("", text)
    try:
        delimiter = delimiter or _find_delimiter(_head(text, skip_rows), request)
        n_cells = text.count(_CHARACTERS.get(delimiter, " ")) + text.count("\n")
        request.check_size(len(text) + BYTES_PER_CELL * n_cells)
        return list(islice(_split(text, delimiter, strict=True), skip_rows, None)), delimiter
    except csv.Error as error:
        raise DataError(
            f"{path.name} is not a well-formed table ({error}). Look for a quotation mark that "
            "is never closed, or set dataset.delimiter=…."
        ) from None


def read_lines(path: Path) -> list[TextRow]:
    """The rows of a text file or a workbook's first sheet, for a caller that has no keys to set."""
    request = LoadRequest(path=path)
    try:
        tables: list[TableSource] = [*sheets_of(path, request)] if is_workbook(path) else [path]
        rows = read_rows(tables[0], request, skip_rows=0)[0] if tables else []
    except DataError as error:
        raise DataError(_ADVICE_ON_KEYS.sub(".", str(error))) from None
    return [row for row in rows if any(row.cells) or len(row.cells) > 1]


def read_cells(path: Path) -> list[list[str]]:
    return [row.cells for row in read_lines(path)]


def _read_text(path: Path, request: LoadRequest) -> str:
    request.check_size(path.stat().st_size)
    if not is_gzipped(path):
        return path.read_text(encoding=request.encoding)
    try:
        with gzip.open(path) as file:
            for _ in request.chunks_of(file):
                pass
        with gzip.open(path, "rt", encoding=request.encoding) as file:
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(
            f"{path.name} cannot be unpacked ({error}). Get the file again; if it is unpacked "
            "already, take .gz off its name."
        ) from None


def _with_r_missing_marked(text: str) -> str:
    """R quotes all text, so its bare NA is no word. Splitting would lose that difference."""
    if not text.startswith('"') or not re.search(r"\bNA\b", text):
        return text
    if not set(re.findall(r"[^\W\d]+", re.sub(_QUOTED, "", text))) <= _BARE_IN_R:
        return text
    return re.sub(rf"({_QUOTED})|\bNA\b", lambda found: found[1] or "<NA>", text)


def _split(text: str, delimiter: Delimiter, *, strict: bool = False) -> Iterator[TextRow]:
    if delimiter == "space":
        # numpy.savetxt puts # before its header.
        lines = enumerate(io.StringIO(text), start=1)
        yield from (TextRow(number, _words(line.lstrip("#"))) for number, line in lines)
        return
    reader = csv.reader(io.StringIO(text), delimiter=_CHARACTERS[delimiter], skipinitialspace=True)
    line, has_open_quote = 0, strict and text.count('"') % 2
    for cells in reader:
        # An open quotation mark swallows the lines that follow, delimiters and all.
        if has_open_quote and reader.line_num > line + 1:
            raise csv.Error(f"a quotation starts on line {line + 1}")
        line = reader.line_num
        yield TextRow(line, [cell.strip() for cell in cells])


def _words(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    cells = next(csv.reader([line.strip()], delimiter=" ", skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _head(text: str, skip_rows: int) -> str:
    rest = text.split("\n", skip_rows)[-1].lstrip("\n")
    return "\n".join(rest.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS])


def _find_delimiter(head: str, request: LoadRequest) -> Delimiter:
    """Of the delimiters that split most rows, the one that leaves fewest others inside text."""
    lines = [line.strip() for line in head.splitlines() if line.strip()]
    if '"' in head and 2 * sum(bool(_SPACED.fullmatch(line)) for line in lines) >= len(lines):
        return "space"  # as R writes, perhaps with commas inside the cells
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
    # A single column has tabs, so that its commas and spaces are its own.
    return "space" if _is_spaced(_sample(head, "space")) else "tab"


def _is_spaced(rows: list[list[str]]) -> bool:
    """Whether spaces part cells, and not the words of labels such as `New York` or `Type 2`."""
    split = [cells for cells in rows if len(cells) > 1]
    n_numeric = sum(2 * sum(map(is_text, cells)) < len(cells) for cells in split)
    if 2 * n_numeric >= len(rows):
        return True
    has_ids = len({cells[0] for cells in split}) == len(split) >= max(2, len(rows) - 1)
    ends = [cells[-1] for cells in split]
    return has_ids and (any(map(looks_like_number, ends)) or len(set(ends)) < len(ends))


def _sample(head: str, delimiter: Delimiter) -> list[list[str]]:
    try:
        return [row.cells for row in _split(head, delimiter) if any(row.cells)]
    except csv.Error:  # with the wrong delimiter, a wide row is one overlong cell
        return []
