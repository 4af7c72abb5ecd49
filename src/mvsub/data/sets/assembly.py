"""What the sets' readers share: turning a benchmark's arrays into containers."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvsub.data.catalogue import NamedSet
from mvsub.data.containers import Codes, PairedData, row_numbers
from mvsub.data.errors import DataError
from mvsub.data.sources import Source


def source_of(named: NamedSet) -> Source:
    """Where a set that is known to be downloaded comes from."""
    assert named.source is not None
    return named.source


def read_paired(path: Path, **options: Any) -> PairedData:
    """A .mat file as `mvsub.load` reads it, without the notes on how it was understood."""
    # A set that is bundled or cached needs no reader of files.
    from mvsub.data.files.arrays.reader import read_array_files
    from mvsub.data.files.assembly import assemble
    from mvsub.data.files.request import LoadRequest

    # What a named set's rows of zeros mean is known, so no rule has to guess it.
    keys = {"path": path, "view_column": False, "zero_rows": "keep"} | options
    request = LoadRequest.checked(keys)
    data = assemble(read_array_files([path], None, [], request), request)
    assert isinstance(data, PairedData)
    return replace(data, notes=(), cautions=())


def read_named(path: Path, *names: str) -> list[Any]:
    """These variables of a .mat file."""
    from mvsub.data.files.arrays.matlab import read_variables  # a cached load need not import HDF5

    variables = read_variables(path)
    if any(name not in variables for name in names):
        raise DataError(
            f"{path} should hold the variables {' and '.join(names)}, but holds "
            f"{', '.join(variables) or 'none'}. Open a file of another layout with dataset=file."
        )
    return [variables[name] for name in names]


def encode_labels(labels: NDArray[Any]) -> tuple[Codes, tuple[str, ...]]:
    """Whole-number labels as codes from 0, and the name of each code."""
    classes, codes = np.unique(np.ravel(labels), return_inverse=True)
    return codes, tuple(str(int(label)) for label in classes)


def complete_views(
    views: Mapping[str, NDArray[Any]], labels: NDArray[Any], notes: tuple[str, ...] = ()
) -> PairedData:
    """Named (n, d) views of which no sample lacks any."""
    codes, class_names = encode_labels(labels)
    return PairedData(
        views=[np.ascontiguousarray(X, dtype=np.float64) for X in views.values()],
        view_names=tuple(views),
        present=np.ones((len(codes), len(views)), dtype=bool),
        labels=codes,
        class_names=class_names,
        ids=row_numbers(len(codes)),
        notes=notes,
    )


def matlab_images(pixels: NDArray[Any], side: int) -> NDArray[Any]:
    """(n, side, side) upright images from rows that list their pixels column by column."""
    return pixels.reshape(-1, side, side).transpose(0, 2, 1)
