"""What a folder or a file holds: views, labels and sample tables; or arrays; or images."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mvsub.data.containers import find_names
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.variables import ARRAY_SUFFIXES
from mvsub.data.files.contents import Description, FilePart, NamedMatrix, Sheet
from mvsub.data.files.images import IMAGE_SUFFIXES
from mvsub.data.files.omics import tenx
from mvsub.data.files.opening import (
    READERS,
    Item,
    file_named,
    has_parts,
    is_about_samples,
    is_omics_file,
    npy_matrices,
    open_file,
    open_files,
    refuse_other_spreadsheet,
    view_names,
)
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.sources import (
    OTHER_SPREADSHEETS,
    TableSource,
    file_of,
    is_named_labels,
    is_prose,
    is_table,
    is_workbook,
    key_of,
    stem_of,
    suffix_of,
)
from mvsub.views.names import listing
from mvsub.views.vocabulary import names_sample_table, natural_key, plain, tidy

_DEEPEST = 3  # one more level than view/class, so that deeper images are noticed


@dataclass(kw_only=True)
class FolderContents:
    """The views are in `tables`, in `arrays` or in `images`.

    Attributes:
        tables: Tables and matrices. Some may turn out to be no views.
        are_chosen: Whether the key `views` named the tables, which makes each a view.
        spare: Tables that are no views, but may describe the samples.
        samples: The table that the key `samples` names.
        descriptions: Other tables that can only describe the samples, or else the features.
        stored: Sample tables that a library has read already.
    """

    tables: list[TableSource | NamedMatrix] = field(default_factory=list)
    are_chosen: bool = False
    arrays: list[Path] = field(default_factory=list)
    images: list[Path] = field(default_factory=list)
    labels: TableSource | None = None
    samples: TableSource | None = None
    spare: list[TableSource] = field(default_factory=list)
    descriptions: list[TableSource] = field(default_factory=list)
    stored: list[Description] = field(default_factory=list)


def survey(request: LoadRequest) -> FolderContents:
    path = request.path
    if path.is_dir():
        return _survey_folder(request)
    if has_parts(path):
        return _survey_parts(request)
    contents = _sort_items([], request)
    if is_table(path):
        contents.tables = [path]
    elif suffix_of(path) in ARRAY_SUFFIXES:
        contents.arrays = [path]
    elif suffix_of(path) in IMAGE_SUFFIXES:
        contents.images = [path]
    else:
        refuse_other_spreadsheet(path)
        raise DataError(
            f"{path.name} is not a kind of file that mvsub reads: .csv, .tsv, .txt (each also as "
            f".gz), .xlsx, {', '.join([*ARRAY_SUFFIXES, *READERS])}, or a folder of these or of "
            "images. Unpack an archive."
        )
    return contents


def _survey_parts(request: LoadRequest) -> FolderContents:
    path = request.path
    parts = open_file(path, request)
    if is_workbook(path) and len(parts) == 1:  # Whatever it is called, it is the data.
        return replace(_sort_items([], request), tables=_tables_among(parts))
    contents = _sort_items(parts, request)
    if not contents.tables and is_workbook(path):
        raise DataError(f"{path.name} has no sheet of data. Give each view a sheet.")
    if not contents.tables:
        raise DataError(
            f"{path.name} holds no view, only {listing(map(stem_of, parts))}. Give the folder that "
            "holds the measurements too."
        )
    _report_unused(parts, contents, request)
    return contents


def _survey_folder(request: LoadRequest) -> FolderContents:
    root = request.path
    files = _list_files(root, request, _DEEPEST)
    images = [path for path in files if suffix_of(path) in IMAGE_SUFFIXES]
    nested = [path for path in images if path.parent != root]
    top = [path for path in files if path.parent == root]
    has_omics = any(map(is_omics_file, top)) or any(map(tenx.is_matrix_file, files))
    if images and request.features:
        top = list(filter(is_about_samples, top))
    elif nested and not has_omics:  # A workbook beside images describes them, and is no view.
        top = [path for path in top if is_table(path) or is_about_samples(path)]
    else:
        top = tenx.one_file_per_matrix(top, files)
    items = open_files(top, request)
    arrays = [it for it in items if isinstance(it, Path) and suffix_of(it) in ARRAY_SUFFIXES]
    view_arrays = [path for path in arrays if not is_named_labels(path)]
    contents = _sort_items(items, request, has_other_views=bool(images or view_arrays))

    if contents.tables and nested and not (request.views or has_omics):
        raise DataError(
            f"{root.name} holds both tables ({listing(it.name for it in contents.tables)}) and "
            f"folders of images ({nested[0].relative_to(root)}). Leave one kind out with "
            "dataset.ignore=[…]."
        )
    if not contents.tables and len(view_arrays) >= max(len(images), 1):
        contents.arrays = [path for path in arrays if not _is_same(path, contents.labels)]
    elif not contents.tables:
        contents.images = images
    if not (contents.tables or contents.arrays or contents.images):
        raise DataError(
            f"{root} holds no views and no images. Found: "
            f"{listing(path.relative_to(root) for path in files) or 'nothing'}. Views are tables, "
            f"arrays, R files or single-cell files in the folder itself.{_spreadsheet_hint(files)}"
        )
    opened = {each.file for each in items if isinstance(each, FilePart)}
    opened |= {path for each in opened if tenx.is_matrix_file(each) for path in tenx.lists_of(each)}
    parts = [each for each in items if isinstance(each, FilePart)]
    _report_unused([*parts, *(path for path in files if path not in opened)], contents, request)
    return contents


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


def _sort_items(
    items: Sequence[Item], request: LoadRequest, *, has_other_views: bool = False
) -> FolderContents:
    """Sort by the keys and by name. `has_other_views` if there are images or arrays too."""
    contents = FolderContents(stored=[each for each in items if isinstance(each, Description)])
    vectors = [each for each in items if isinstance(each, Sheet) and each.describes_samples]
    every = _tables_among([each for each in items if each not in vectors])
    usual_labels = [each for each in items if each not in vectors and _is_label_file(each)]
    contents.labels = _find_labels(every, usual_labels, request)
    contents.samples = _find_samples([*every, *vectors], contents.stored, request)

    def is_free(table: Item) -> bool:
        is_taken = _is_same(table, contents.labels) or _is_same(table, contents.samples)
        return not (is_taken or is_prose(table) or table in usual_labels)

    contents.descriptions = [each for each in vectors if is_free(each)]
    free = list(filter(is_free, every))
    has_views = not all(names_sample_table(stem_of(each)) for each in free)
    if has_other_views and not has_views:
        contents.descriptions += [each for each in free if not isinstance(each, NamedMatrix)]
        return contents

    arrays = [
        it for it in items if suffix_of(it) == ".npy" and isinstance(it, Path) and is_free(it)
    ]
    matrices = [matrix for path in arrays for matrix in npy_matrices(path, request)]
    if request.views and every:
        contents.tables, contents.are_chosen = _named_views([*every, *matrices], request), True
    else:
        in_order = sorted([*free, *matrices], key=lambda it: natural_key(tidy(file_of(it).name)))
        contents.tables = _usual_views(in_order)
    spare = [each for each in free if each not in contents.tables]
    contents.spare = [each for each in spare if not isinstance(each, NamedMatrix)]
    return contents


def _tables_among(items: Sequence[Item]) -> list[TableSource | NamedMatrix]:
    return [
        each
        for each in items
        if isinstance(each, Sheet | NamedMatrix) or (isinstance(each, Path) and is_table(each))
    ]


def _named_views(
    tables: list[TableSource | NamedMatrix], request: LoadRequest
) -> list[TableSource | NamedMatrix]:
    stems = list(map(stem_of, tables))
    by_plain = {plain(stem): stem for stem in stems}  # gene_expression finds Gene Expression
    names = [it if it in stems else by_plain.get(plain(it), it) for it in view_names(request)]
    return [tables[index] for index in find_names(names, stems, "table")]


def _usual_views(tables: list[TableSource | NamedMatrix]) -> list[TableSource | NamedMatrix]:
    """All of them, but .txt files only if nothing else could be a view."""
    if any(suffix_of(it) != ".txt" and not names_sample_table(stem_of(it)) for it in tables):
        tables = [each for each in tables if suffix_of(each) != ".txt"]
    stems = list(map(stem_of, tables))
    if twins := [each for each in tables if stems.count(stem_of(each)) > 1]:
        raise DataError(
            f"{listing(each.name for each in twins)} would be views of one name. Rename one, "
            f"or set dataset.ignore=[{file_of(twins[0]).name}]."
        )
    return tables


def _is_label_file(item: Item) -> bool:
    is_readable = isinstance(item, Path | Sheet) and (
        is_table(item) or suffix_of(item) in ARRAY_SUFFIXES
    )
    return is_readable and is_named_labels(item)


def _find_labels(
    tables: Sequence[Item], usual: Sequence[Item], request: LoadRequest
) -> TableSource | None:
    """The file or sheet that the key names, or else the one with a usual name."""
    if request.labels:
        wanted = tidy(request.labels).casefold()
        sheets = [it for it in tables if isinstance(it, Sheet) and it.stem.casefold() == wanted]
        return file_named(request.labels, "labels", request) or next(iter(sheets), None)
    found = [each for each in usual if isinstance(each, Path | Sheet)]
    if request.labels is None and len(found) > 1:
        raise DataError(
            f"Several files could hold the labels: {listing(each.name for each in found)}. "
            f"Choose one, as in dataset.labels={key_of(found[0])}."
        )
    return found[0] if found and request.labels is None else None


def _find_samples(
    items: Sequence[Item], stored: Sequence[Description], request: LoadRequest
) -> TableSource | None:
    if not request.samples or (stored and request.samples == "obs"):
        return None
    if file := file_named(request.samples, "samples", request):
        return file
    tables = [each for each in items if isinstance(each, Path | Sheet)]
    if not tables:
        raise DataError(
            f"dataset.samples={request.samples} is no table. Give the path of a CSV, TSV, .xlsx or "
            "R file with a row for each sample."
        )
    return tables[find_names([request.samples], list(map(stem_of, tables)), "table")[0]]


def _is_same(item: Item, other: Item | None) -> bool:
    if isinstance(item, Sheet) and isinstance(other, Sheet):
        return item.title == other.title and item.file.samefile(other.file)
    return isinstance(item, Path) and isinstance(other, Path) and item.samefile(other)


def _report_unused(found: Sequence[Item], contents: FolderContents, request: LoadRequest) -> None:
    used: set[Item] = {*contents.tables, *contents.arrays, *contents.images}
    used |= {*contents.spare, *contents.descriptions, *contents.stored}
    used |= {each.file for each in contents.tables if isinstance(each, NamedMatrix)}
    unused = [
        each
        for each in found
        if not (each in used or _is_same(each, contents.labels) or _is_same(each, contents.samples))
    ]
    if unused:
        names = (it.relative_to(request.path) if isinstance(it, Path) else it.name for it in unused)
        tell = request.note if all(map(is_prose, unused)) else request.caution
        tell(f"Not used: {listing(names)}.{_spreadsheet_hint(unused)}")


def _spreadsheet_hint(items: Sequence[Item]) -> str:
    found = sorted({suffix_of(item) for item in items}.intersection(OTHER_SPREADSHEETS))
    return f" To use a {found[0]} file, save it as .xlsx." if found else ""
