"""Where a table comes from: a text file, perhaps gzipped, or a sheet of a workbook or R file."""

from pathlib import Path
from typing import Any, TypeAlias

from mvsub.data.files.contents import Description, FilePart, Sheet
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.workbooks import read_workbook
from mvsub.views.vocabulary import LABEL_NAMES, plain, tidy

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")

TableSource: TypeAlias = Path | Sheet

_PROSE_NAMES = frozenset({"readme", "license", "licence", "notes"})
_PROSE_SHEETS = _PROSE_NAMES | {"about", "contents", "legend", "codebook", "datadictionary"}


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def file_of(source: Path | FilePart) -> Path:
    return source.file if isinstance(source, FilePart) else source


def suffix_of(source: Path | FilePart) -> str:
    """In lower case, and that of the table within if it is gzipped."""
    path = file_of(source)
    inner = Path(path.stem).suffix.lower()
    return inner if is_gzipped(path) and inner in TABLE_SUFFIXES else path.suffix.lower()


def stem_of(source: Path | FilePart) -> str:
    """What the table is called as a view."""
    is_packed = isinstance(source, Path) and is_gzipped(source)
    return tidy(Path(source.stem).stem if is_packed else source.stem)


def key_of(source: Path | FilePart) -> str:
    """What the table is called in `ignore` and `labels`."""
    return source.stem if isinstance(source, FilePart) else source.name


def description_of(source: Path | FilePart, frame: Any, **facts: Any) -> Description:
    file, stem = file_of(source), stem_of(source)
    return Description(file=file, name=source.name, stem=stem, frame=frame, **facts)


def line_unit(source: Path | FilePart) -> str:
    return "row" if isinstance(source, FilePart) else "line"


def is_table(source: Path | FilePart) -> bool:
    return isinstance(source, Sheet) or suffix_of(source) in TABLE_SUFFIXES


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def is_prose(source: Path | FilePart) -> bool:
    names = _PROSE_SHEETS if isinstance(source, Sheet) else _PROSE_NAMES
    return plain(stem_of(source)) in names


def is_named_labels(source: Path | FilePart) -> bool:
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
