"""Paired views that come as ready features in one .mat file."""

from dataclasses import replace
from pathlib import Path

from scipy import sparse

from mvsub.data.catalogue import NamedSet
from mvsub.data.containers import UNLABELLED, PairedData
from mvsub.data.errors import DataError
from mvsub.data.locations import Folder
from mvsub.data.sets.assembly import read_paired, source_of
from mvsub.views.kinds import erase


def read_benchmark(named: NamedSet, data_dir: Folder) -> PairedData:
    """The declared views: those of the declared widths, or else the file's first."""
    path = source_of(named).obtain(data_dir)
    if named.widths:
        return read_by_widths(named, path)
    data = read_paired(path, **named.reading)
    data = data.select_views(data.view_names[: named.n_views])
    views = []
    for X, kind, present in zip(data.views, named.kinds.values(), data.present.T, strict=True):
        # Text and graphs are nearly all zeros.
        views.append(X if kind == "features" else sparse.csr_array(erase(X, ~present)))
    return replace(data, views=views)


def read_by_widths(named: NamedSet, path: Path) -> PairedData:
    """Read a file of which only the shapes are known. Its views may be in any order."""
    shapes = [(named.n_samples, width) for width in named.widths]
    cure = "Remove it, or open it with dataset=file."
    try:
        data = read_paired(path, **named.reading)
    except DataError as error:
        raise DataError(f"{path} cannot stand for {named.title}. {error} {cure}") from error
    found = [X.shape for X in data.views]
    if sorted(found) != sorted(shapes) or len(data.class_names) != named.n_classes:
        raise DataError(
            f"{path} should hold {named.n_classes} classes in views of the shapes {shapes}, but "
            f"holds {len(data.class_names)} in {found}. {cure}"
        )
    if not data.present.all() or data.labels is None or UNLABELLED in data.labels:
        raise DataError(f"{path} holds values or labels that are not finite numbers. {cure}")
    data = data.select_views([data.view_names[found.index(shape)] for shape in shapes])
    if path.name in source_of(named).alternatives:
        return replace(data, notes=(f"The features are those of the supplied file {path.name}.",))
    return data
