"""What a folder holds: a table per view and perhaps a file of labels, or images."""

from dataclasses import dataclass
from pathlib import Path

from mvsub.data.containers import find_names
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.variables import ARRAY_SUFFIXES
from mvsub.data.files.images import IMAGE_SUFFIXES
from mvsub.data.files.names import LABEL_NAMES, listing, natural_key, plain, tidy
from mvsub.data.files.request import Request
from mvsub.data.files.tables.rows import TABLE_SUFFIXES

_PROSE_NAMES = frozenset({"readme", "license", "licence", "notes"})
_DEEPEST = 3  # one more level than view/class, so that deeper images are noticed


@dataclass(frozen=True)
class Contents:
    """Either tables or images, and the file of labels if there is one."""

    tables: list[Path]
    images: list[Path]
    label_path: Path | None


def survey_folder(request: Request, label_path: Path | None) -> Contents:
    root = request.path
    files = _list_files(root, request, _DEEPEST)
    top = [path for path in files if path.parent == root]
    label_paths = [path for path in top if _is_label_file(path)]
    if request.labels is None:
        label_path = _only_label_file(label_paths)
    tables = _view_tables([path for path in top if path not in label_paths], label_path, request)
    images = [path for path in files if path.suffix.lower() in IMAGE_SUFFIXES]
    nested = [path for path in images if path.parent != root]
    if tables and nested and not request.views:
        raise DataError(
            f"{root.name} holds both tables ({listing(path.name for path in tables)}) and folders "
            f"of images ({nested[0].relative_to(root)}). Leave one kind out with "
            "dataset.ignore=[…]."
        )
    if not tables and not images:
        raise DataError(
            f"{root} holds no CSV or TSV views and no images. Found: "
            f"{listing(path.relative_to(root) for path in files) or 'nothing'}. To read a .mat or "
            ".npz file, give the path of the file."
        )
    used = {label_path, *(tables or images)}
    if unused := [path.relative_to(root) for path in files if path not in used]:
        is_prose = all(plain(path.stem) in _PROSE_NAMES for path in unused)
        (request.note if is_prose else request.caution)(f"Not used: {listing(unused)}.")
    return Contents(tables, [] if tables else images, label_path)


def _list_files(folder: Path, request: Request, depth: int) -> list[Path]:
    """Files in natural order, without what operating systems and editors leave behind."""
    files = []
    for path in sorted(folder.iterdir(), key=lambda path: natural_key(tidy(path.name))):
        is_litter = path.name.startswith((".", "~$", "__MACOSX")) or path.name == "Thumbs.db"
        if is_litter or request.ignores(tidy(path.name)) or request.ignores(tidy(path.stem)):
            continue
        if not path.is_dir():
            files.append(path)
        elif depth:
            files += _list_files(path, request, depth - 1)
    return files


def _is_label_file(path: Path) -> bool:
    name = plain(path.stem)
    is_named = name in LABEL_NAMES or name.endswith(("label", "labels"))
    return is_named and path.suffix.lower() in TABLE_SUFFIXES + ARRAY_SUFFIXES


def _only_label_file(paths: list[Path]) -> Path | None:
    if len(paths) > 1:
        raise DataError(
            f"Several files could hold the labels: {listing(path.name for path in paths)}. "
            f"Choose one, as in dataset.labels={paths[0].name}."
        )
    return paths[0] if paths else None


def _view_tables(paths: list[Path], label_path: Path | None, request: Request) -> list[Path]:
    if request.views:
        every = [p for p in _list_files(request.path, request, 0) if _is_table(p)]
        names = [Path(name).stem if _is_table(Path(name)) else name for name in request.views]
        if every and every != [label_path]:
            return [every[i] for i in find_names(names, [tidy(p.stem) for p in every], "table")]
    tables = [path for path in paths if _is_table(path) and plain(path.stem) not in _PROSE_NAMES]
    tables = [path for path in tables if not (label_path and path.samefile(label_path))]
    tables = [path for path in tables if path.suffix.lower() != ".txt"] or tables
    stems = [path.stem for path in tables]
    if twins := [path.name for path in tables if stems.count(path.stem) > 1]:
        raise DataError(
            f"{listing(twins)} would be views of one name. Rename one, or set "
            f"dataset.ignore=[{twins[0]}]."
        )
    return tables


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES
