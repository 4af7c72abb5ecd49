"""What a folder or a workbook holds: a table per view and perhaps one of labels, or images."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mvsub.data.containers import find_names
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.variables import ARRAY_SUFFIXES
from mvsub.data.files.contents import Sheet
from mvsub.data.files.images import IMAGE_SUFFIXES
from mvsub.data.files.names import listing, natural_key, tidy
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.sources import (
    OTHER_SPREADSHEETS,
    TableSource,
    is_gzipped,
    is_named_labels,
    is_prose,
    is_table,
    is_workbook,
    key_of,
    sheets_among_files,
    sheets_of,
    stem_of,
    suffix_of,
)

_DEEPEST = 3  # one more level than view/class, so that deeper images are noticed


@dataclass(frozen=True)
class FolderContents:
    """Either tables or images, and the file of labels if there is one."""

    tables: Sequence[TableSource]
    images: list[Path]
    label_path: TableSource | None


def survey_folder(request: LoadRequest, label_path: TableSource | None) -> FolderContents:
    root = request.path
    files = _list_files(root, request, _DEEPEST)
    images = [path for path in files if path.suffix.lower() in IMAGE_SUFFIXES]
    nested = [path for path in images if path.parent != root]
    top = [path for path in files if path.parent == root]
    wants_images = bool(request.features and images)
    # A workbook beside images describes them, and is no view.
    opened = [
        p for p in top if is_workbook(p) and (is_named_labels(p) or not (nested or wants_images))
    ]
    sources = _with_sheets(top, opened, request)
    candidates = list(filter(is_named_labels, sources)) if wants_images else sources
    tables, label_path = _sort_tables(_without_copies(candidates), label_path, request)
    tables = [] if wants_images else tables
    if tables and nested and not request.views:
        raise DataError(
            f"{root.name} holds both tables ({listing(path.name for path in tables)}) and folders "
            f"of images ({nested[0].relative_to(root)}). Leave one kind out with "
            "dataset.ignore=[…]."
        )
    if not tables and not images:
        raise DataError(
            f"{root} holds no CSV, TSV or .xlsx views and no images. Found: "
            f"{listing(path.relative_to(root) for path in files) or 'nothing'}. To read a .mat or "
            f".npz file, give the path of the file.{_spreadsheet_hint(files)}"
        )
    found = [*sources, *(path for path in files if path.parent != root)]
    _report_unused(found, [label_path, *(tables or images)], request)
    return FolderContents(tables, [] if tables else images, label_path)


def survey_workbook(request: LoadRequest, label_path: TableSource | None) -> FolderContents:
    sheets = sheets_of(request.path, request)
    if len(sheets) == 1:
        return FolderContents(sheets, [], label_path)
    tables, label_path = _sort_tables(sheets, label_path, request)
    if not tables:
        raise DataError(f"{request.path.name} has no sheet of data. Give each view a sheet.")
    _report_unused(sheets, [label_path, *tables], request)
    return FolderContents(tables, [], label_path)


def _list_files(folder: Path, request: LoadRequest, depth: int) -> list[Path]:
    """Files in natural order, without what operating systems and editors leave behind."""
    files = []
    for path in sorted(folder.iterdir(), key=lambda path: natural_key(tidy(path.name))):
        is_litter = path.name.startswith((".", "~$", "__MACOSX")) or path.name == "Thumbs.db"
        if is_litter or request.ignores(tidy(path.name)) or request.ignores(stem_of(path)):
            continue
        if not path.is_dir():
            files.append(path)
        elif depth:
            files += _list_files(path, request, depth - 1)
    return files


def _with_sheets(paths: list[Path], opened: list[Path], request: LoadRequest) -> list[TableSource]:
    sources: list[TableSource] = []
    for path in paths:
        sources += sheets_among_files(path, request) if path in opened else [path]
    return sources


def _without_copies(sources: list[TableSource]) -> list[TableSource]:
    """A plain table stands for the sheet or the gzipped file that it was made from."""
    originals = [s for s in sources if isinstance(s, Sheet) or is_gzipped(s)]
    names = {stem_of(s) for s in sources if is_table(s) and s not in originals}
    return [s for s in sources if s not in originals or stem_of(s) not in names]


def _sort_tables(
    sources: Sequence[TableSource], labels: TableSource | None, request: LoadRequest
) -> tuple[list[TableSource], TableSource | None]:
    """The views, and the labels: those given, or a sheet that the key names, or a usual name."""
    usual = [source for source in sources if _is_label_file(source)]
    if request.labels is None:
        labels = _only_label_file(usual)
    elif request.labels and labels is None:
        sheets = (source for source in sources if isinstance(source, Sheet))
        wanted = tidy(request.labels).casefold()
        labels = next((sheet for sheet in sheets if sheet.stem.casefold() == wanted), None)
    every = list(filter(is_table, sources))
    if request.views and not request.features and every and every != [labels]:
        names = [stem_of(Path(n)) if _is_file_name(n) else n for n in request.views]
        return [every[i] for i in find_names(names, list(map(stem_of, every)), "table")], labels
    tables = [s for s in every if s not in usual and not is_prose(s) and not _is_same(s, labels)]
    tables = [source for source in tables if suffix_of(source) != ".txt"] or tables
    stems = list(map(stem_of, tables))
    if twins := [source for source in tables if stems.count(stem_of(source)) > 1]:
        file = twins[0].file if isinstance(twins[0], Sheet) else twins[0]
        raise DataError(
            f"{listing(source.name for source in twins)} would be views of one name. Rename one, "
            f"or set dataset.ignore=[{file.name}]."
        )
    return tables, labels


def _is_file_name(name: str) -> bool:
    return is_table(Path(name)) or is_workbook(Path(name))


def _is_same(source: TableSource, other: TableSource | None) -> bool:
    if isinstance(source, Sheet) and isinstance(other, Sheet):
        return source.title == other.title and source.file.samefile(other.file)
    return isinstance(source, Path) and isinstance(other, Path) and source.samefile(other)


def _is_label_file(source: TableSource) -> bool:
    return is_named_labels(source) and (is_table(source) or suffix_of(source) in ARRAY_SUFFIXES)


def _only_label_file(sources: list[TableSource]) -> TableSource | None:
    if len(sources) > 1:
        raise DataError(
            f"Several files could hold the labels: {listing(each.name for each in sources)}. "
            f"Choose one, as in dataset.labels={key_of(sources[0])}."
        )
    return sources[0] if sources else None


def _report_unused(
    found: Sequence[TableSource], used: list[TableSource | None], request: LoadRequest
) -> None:
    labels, taken = used[0], set(used)
    if unused := [s for s in found if s not in taken and not _is_same(s, labels)]:
        names = (s.relative_to(request.path) if isinstance(s, Path) else s.name for s in unused)
        tell = request.note if all(map(is_prose, unused)) else request.caution
        tell(f"Not used: {listing(names)}.{_spreadsheet_hint(unused)}")


def _spreadsheet_hint(sources: Sequence[TableSource]) -> str:
    found = sorted({suffix_of(source) for source in sources}.intersection(OTHER_SPREADSHEETS))
    return f" To use a {found[0]} file, save it as .xlsx." if found else ""
