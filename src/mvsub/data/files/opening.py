"""Opening the files that hold several things. A new format is one more entry in `READERS`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from mvsub.data.errors import DataError
from mvsub.data.files.arrays.npz import read_arrays
from mvsub.data.files.arrays.variables import ARRAY_SUFFIXES, is_matrix
from mvsub.data.files.contents import FilePart, NamedMatrix, Sheet
from mvsub.data.files.omics import tenx
from mvsub.data.files.omics.anndata_files import read_anndata_file
from mvsub.data.files.omics.r_files import read_r_file
from mvsub.data.files.request import LoadRequest, existing_path, expand_home
from mvsub.data.files.tables.sources import (
    OTHER_SPREADSHEETS,
    TableSource,
    is_gzipped,
    is_named_labels,
    is_table,
    is_workbook,
    sheets_of,
    stem_of,
    suffix_of,
)
from mvsub.views.names import listing
from mvsub.views.vocabulary import names_sample_table, tidy

Item: TypeAlias = Path | FilePart

READERS = {
    ".h5ad": read_anndata_file,
    ".h5mu": read_anndata_file,
    ".h5": tenx.read_tenx_h5,
    ".rds": read_r_file,
    ".rda": read_r_file,
    ".rdata": read_r_file,
}


def is_omics_file(path: Path) -> bool:
    return suffix_of(path) in READERS or tenx.is_matrix_file(path)


def has_parts(path: Path) -> bool:
    return is_workbook(path) or is_omics_file(path)


def is_about_samples(item: Item) -> bool:
    return is_named_labels(item) or names_sample_table(stem_of(item))


def open_file(path: Path, request: LoadRequest) -> list[FilePart]:
    if is_workbook(path):
        return [*sheets_of(path, request)]
    read = tenx.read_tenx_folder if tenx.is_matrix_file(path) else READERS[suffix_of(path)]
    return [part for part in read(path, request) if not request.ignores(part.stem)]


def open_files(paths: Sequence[Path], request: LoadRequest) -> list[Item]:
    """The files of a folder, with its parts in place of each file that has some."""
    plain_tables = {stem_of(path).casefold() for path in paths if is_table(path)}
    wanted = {name.casefold() for name in view_names(request)}
    items: list[Item] = []
    for path in paths:
        # A file that `views` has no use for may be large, or of a class that cannot be read.
        is_needless = wanted and wanted <= plain_tables and not is_about_samples(path)
        if not has_parts(path) or (is_needless and not is_workbook(path)):
            items.append(path)
            continue
        parts = open_file(path, request)
        if is_workbook(path) and len(parts) == 1:  # It goes by the file's name, as a table does.
            parts = [replace(parts[0], stem=tidy(path.stem))]
        items += parts
    counts = Counter(each.stem for each in items if isinstance(each, NamedMatrix))
    for index, each in enumerate(items):
        if isinstance(each, NamedMatrix) and counts[each.stem] > 1:
            items[index] = _named_by_file(each, request)
    return _without_copies(items)


def _named_by_file(matrix: NamedMatrix, request: LoadRequest) -> NamedMatrix:
    place = matrix.file.relative_to(request.path)
    stem = f"{place.parts[0].partition('.')[0]}.{matrix.stem}"
    return replace(matrix, stem=stem, name=f"{place}, {matrix.stem}")


def _without_copies(items: list[Item]) -> list[Item]:
    """A plain table stands for the sheet, array or gzipped file of the same name."""
    names = {stem_of(it) for it in items if isinstance(it, Path) and _is_plain_table(it)}
    return [
        each
        for each in items
        if stem_of(each) not in names or (isinstance(each, Path) and not _may_be_copy(each))
    ]


def _is_plain_table(path: Path) -> bool:
    return is_table(path) and not is_gzipped(path)


def _may_be_copy(path: Path) -> bool:
    return is_gzipped(path) or (suffix_of(path) == ".npy" and not is_named_labels(path))


def npy_matrices(path: Path, request: LoadRequest) -> list[NamedMatrix]:
    arrays = read_arrays(path, request.max_gb, request.ignores).values()
    return [
        NamedMatrix(file=path, name=path.name, stem=stem_of(path), X=X)
        for X in arrays
        if is_matrix(X) and X.dtype.kind != "c"
    ]


def view_names(request: LoadRequest) -> list[str]:
    """The names in `views`, without the suffix of a file."""
    return [stem_of(Path(it)) if _is_data_file(Path(it)) else it for it in request.views or []]


def _is_data_file(path: Path) -> bool:
    return is_table(path) or has_parts(path) or suffix_of(path) in ARRAY_SUFFIXES


def file_named(name: str, key: str, request: LoadRequest) -> TableSource | None:
    """The table in a file that a key names, in the working folder or else beside the data."""
    given = expand_home(name)
    refuse_other_spreadsheet(given)
    has_sheets = is_workbook(given) or READERS.get(suffix_of(given)) is read_r_file
    is_array = key == "labels" and suffix_of(given) in ARRAY_SUFFIXES
    if not (is_table(given) or has_sheets or is_array):
        return None
    beside = (request.path if request.path.is_dir() else request.path.parent) / given
    if given.exists() and beside.exists() and not given.samefile(beside):
        raise DataError(f"Both {given.absolute()} and {beside} exist. Give the {key}' full path.")
    path = existing_path(beside if beside.exists() else given)
    return _only_sheet(path, key, request) if has_sheets else path


def _only_sheet(path: Path, key: str, request: LoadRequest) -> Sheet:
    sheets = [each for each in open_file(path, request) if isinstance(each, Sheet)]
    if len(sheets) == 1:
        return replace(sheets[0], stem=tidy(path.stem))
    if key == "labels":
        named = list(filter(is_named_labels, sheets))
    else:
        named = [each for each in sheets if names_sample_table(each.stem)]
    if len(named) != 1:
        raise DataError(
            f"It is unclear which sheet of {path.name} holds the {key}: "
            f"{listing(sheet.title for sheet in sheets) or 'all are empty'}. Call it '{key}', or "
            "leave the others out with dataset.ignore=[…]."
        )
    return named[0]


def refuse_other_spreadsheet(path: Path) -> None:
    if suffix_of(path) in OTHER_SPREADSHEETS:
        raise DataError(
            f"{path.name} is in a spreadsheet format that mvsub does not read. Open it and save "
            "it as an Excel workbook (.xlsx)."
        )
