"""The sheets of an .xlsx file as cells of text, which are then read as a CSV file's are.

Calamine reads the values. It does not tell of formulas, errors and number formats, so the few
cells that have these are looked up in the sheet's XML.
"""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetMetadata, SheetTypeEnum, SheetVisibleEnum

from mvsub.data.errors import explaining_damage
from mvsub.data.files.contents import BYTES_PER_CELL, Sheet, number_as_text
from mvsub.data.files.request import LoadRequest
from mvsub.views.vocabulary import LABEL_NAMES, plain, tidy

_FORMULA_OR_ERROR = re.compile(rb'[<:]f[ >]| t="e"')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>/]*>')
_ADDRESS = re.compile(r"([A-Z]+)(\d+)")


def read_workbook(path: Path, request: LoadRequest) -> list[Sheet]:
    """The sheets that are not empty, in their order."""
    cure = (
        "It may be damaged, locked with a password, or of another format. Save it again as .xlsx "
        f"with no password, or set dataset.ignore=[{path.name}]."
    )
    with explaining_damage(path.name, "a workbook", cure), ZipFile(path) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        request.check_size(2 * sum(part.file_size for part in parts))
        with CalamineWorkbook.from_path(path) as book:
            sheets = [
                _read_sheet(path, book, about, archive, request)
                for about in book.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet
            ]
    return [sheet for sheet in sheets if sheet]


def _read_sheet(
    path: Path, book: CalamineWorkbook, about: SheetMetadata, archive: ZipFile, request: LoadRequest
) -> Sheet | None:
    xml = _sheet_xml(archive, about.name)
    request.check_size(BYTES_PER_CELL * _area(xml))  # Calamine fills the whole rectangle.
    sheet = book.get_sheet_by_name(about.name)
    values = sheet.to_python(skip_empty_area=False)
    cells = [[_as_text(value, request) for value in row] for row in values]
    results = _restore_special_cells(cells, xml, _zero_paddings(archive))
    _fill_merged(cells, sheet.merged_cell_ranges or [])
    used = [j for j, column in enumerate(zip(*cells, strict=True)) if any(column)]
    uncomputed = next((place for place, result in results.items() if result is None), None)
    if not used and not uncomputed:
        return None
    left, right = min(used, default=0), max(used, default=0) + 1
    has_fractions = any(isinstance(x, float) and x % 1 for row in values for x in row)
    title = tidy(about.name)
    return Sheet(
        file=path,
        name=f"{path.name}, sheet {title}",
        title=title,
        stem=title,
        cells=[row[left:right] for row in cells],
        margin=left,
        is_hidden=about.visible != SheetVisibleEnum.Visible,
        decimal=(request.decimal or "point") if has_fractions else None,
        uncomputed=uncomputed,
        only_zero_results=set(results.values()) == {"0"},
    )


def _as_text(value: Any, request: LoadRequest) -> str:
    """A number in full, however its cell rounds it; other values as they are shown."""
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return number_as_text(value, request.decimal)
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case _:
            return " ".join(tidy(str(value)).splitlines())


def _fill_merged(
    cells: list[list[str]], blocks: list[tuple[tuple[int, int], tuple[int, int]]]
) -> None:
    """A cell merged down a column, or along a row of labels, holds for each place that it covers.

    Any other that is merged along a row is a title.
    """
    for (top, left), (bottom, right) in blocks:
        rows = cells[top : bottom + 1]
        if not rows or left >= len(rows[0]):
            continue
        is_label = plain(next(filter(None, rows[0][:left]), "")) in LABEL_NAMES
        if left == right or (is_label and len(rows) == 1):
            for row in rows:
                row[left : right + 1] = [rows[0][left]] * len(row[left : right + 1])


def _restore_special_cells(
    cells: list[list[str]], xml: bytes, paddings: dict[str, int]
) -> dict[str, str | None]:
    """Put errors and leading zeros back into `cells`, and return each formula's stored result."""
    if not paddings and not _FORMULA_OR_ERROR.search(xml):
        return {}
    results = {}
    for cell in ElementTree.fromstring(xml).iterfind(".//{*}c[@r]"):
        [(letters, number)] = _ADDRESS.findall(cell.attrib["r"])
        row, column = int(number) - 1, _column_number(letters) - 1
        children = {child.tag.rpartition("}")[2]: child.text for child in cell}
        stored, kind = children.get("v"), cell.get("t", "n")
        if "f" in children:
            results[f"row {number}, column {letters}"] = (stored or "") if kind == "str" else stored
        if stored and kind == "e":
            cells[row][column] = stored
        elif stored and kind == "n" and cells[row][column].isdigit():
            cells[row][column] = cells[row][column].zfill(paddings.get(cell.get("s", ""), 0))
    return results


def _zero_paddings(archive: ZipFile) -> dict[str, int]:
    """The digits of each style with a format such as 000, which shows the id 7 as 007."""
    codes = {
        each.get("numFmtId"): each.get("formatCode", "")
        for each in _elements(archive, "styles.xml", "{*}numFmts/*")
    }
    styles = _elements(archive, "styles.xml", "{*}cellXfs/*")
    used = [codes.get(style.get("numFmtId"), "") for style in styles]
    return {str(i): len(code) for i, code in enumerate(used) if re.fullmatch("00+", code)}


def _sheet_xml(archive: ZipFile, title: str) -> bytes:
    sheets = _elements(archive, "workbook.xml", "{*}sheets/*")
    sheet = next(each for each in sheets if each.get("name") == title)
    link_id = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
    links = _elements(archive, "workbook.xml.rels", "*")
    target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")


def _elements(archive: ZipFile, part: str, path: str) -> Iterator[ElementTree.Element]:
    for name in archive.namelist():
        if name.lower().endswith(f"/{part}"):
            yield from ElementTree.fromstring(archive.read(name)).iterfind(path)


def _area(xml: bytes) -> int:
    """The number of cells from A1 to the last row and column that hold something."""
    addresses = _FILLED_CELL.findall(xml)
    columns = {letters for letters, _ in addresses}
    width = max((_column_number(letters.decode()) for letters in columns), default=0)
    return width * max((int(number) for _, number in addresses), default=0)


def _column_number(letters: str) -> int:
    """1 for A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
