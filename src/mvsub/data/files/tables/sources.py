"""Where a table comes from: a text file, perhaps gzipped, or a sheet of a workbook."""

from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from mvsub.data.errors import DataError
from mvsub.data.files.contents import Sheet
from mvsub.data.files.names import LABEL_NAMES, listing, plain, tidy
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.workbooks import read_workbook

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")

TableSource: TypeAlias = Path | Sheet

_PROSE_NAMES = frozenset({"readme", "license", "licence", "notes"})
_PROSE_SHEETS = _PROSE_NAMES | {"about", "contents", "legend", "codebook", "datadictionary"}


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix_of(source: TableSource) -> str:
    """In lower case, and that of the table within if it is gzipped."""
    path = source.file if isinstance(source, Sheet) else source
    inner = Path(path.stem).suffix.lower()
    return inner if is_gzipped(path) and inner in TABLE_SUFFIXES else path.suffix.lower()


def stem_of(source: TableSource) -> str:
    """What the table is called as a view."""
    is_packed = isinstance(source, Path) and is_gzipped(source)
    return tidy(Path(source.stem).stem if is_packed else source.stem)


def key_of(source: TableSource) -> str:
    """What the table is called in `ignore` and `labels`."""
    return source.stem if isinstance(source, Sheet) else source.name


def line_unit(source: TableSource) -> str:
    return "row" if isinstance(source, Sheet) else "line"


def is_table(source: TableSource) -> bool:
    return isinstance(source, Sheet) or suffix_of(source) in TABLE_SUFFIXES


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def is_prose(source: TableSource) -> bool:
    names = _PROSE_SHEETS if isinstance(source, Sheet) else _PROSE_NAMES
    return plain(stem_of(source)) in names


def is_named_labels(source: TableSource) -> bool:
    name = plain(stem_of(source))
    return name in LABEL_NAMES or name.endswith(("label", "labels"))


def sheets_of(path: Path, request: LoadRequest) -> list[Sheet]:
    """The sheets that count. A hidden one does only if a key names it."""
    asked = {tidy(name).casefold() for name in [*(request.views or []), request.labels or ""]}
    sheets = []
    for sheet in read_workbook(path, request):
        is_asked = sheet.title.casefold() in asked
        if request.ignores(sheet.title) and not is_asked:
            continue
        if is_asked or not (sheet.is_hidden or is_prose(sheet)):
            sheets.append(sheet)
        elif sheet.is_hidden:
            request.caution(f"Not used, as it is hidden: {sheet.name}. dataset.views can name it.")
        else:
            request.note(f"Not used: {sheet.name}.")
    return sheets


def sheets_among_files(path: Path, request: LoadRequest) -> list[Sheet]:
    """In a folder, a workbook with a single table goes by the file's name."""
    sheets = sheets_of(path, request)
    return [replace(sheets[0], stem=tidy(path.stem))] if len(sheets) == 1 else sheets


def label_sheet(path: Path, request: LoadRequest) -> Sheet:
    """The sheet of a workbook that was given as the file of labels."""
    sheets = sheets_among_files(path, request)
    named = sheets if len(sheets) == 1 else list(filter(is_named_labels, sheets))
    if len(named) != 1:
        raise DataError(
            f"It is unclear which sheet of {path.name} holds the labels: "
            f"{listing(sheet.title for sheet in sheets) or 'all are empty'}. Call it 'labels', or "
            "leave the others out with dataset.ignore=[…]."
        )
    return named[0]
