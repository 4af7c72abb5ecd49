"""What the loaders share: turning a benchmark's arrays into containers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mvsub.data.containers import Codes, Matrix, PairedData, row_numbers
from mvsub.data.declarations import declarations
from mvsub.data.errors import DataError
from mvsub.views.kinds import KindChoice


def read_paired(path: Path, **options: Any) -> PairedData:
    """A .mat file as `mvsub.load` reads it, without the notes on how it was understood."""
    from mvsub.data.files.loading import load  # a cached load need not import HDF5

    data = load(path, view_column=False, **options)
    assert isinstance(data, PairedData)
    return replace(data, notes=(), cautions=())


def as_declared(
    name: str, data: PairedData, selected: Sequence[str] | None, kinds: KindChoice
) -> PairedData:
    """The `selected` views, with their set's names, notes and, unless others are chosen, kinds."""
    declared = declarations()[name]
    data = replace(
        data,
        view_names=tuple(declared.kinds),
        kinds=tuple(declared.kinds.values()),
        notes=data.notes + declared.notes,
    )
    data = _select(data, selected)
    return data if kinds is None else data.with_kinds(kinds)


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
    views: Mapping[str, Any],
    labels: NDArray[Any],
    selected: Sequence[str] | None,
    notes: tuple[str, ...] = (),
) -> PairedData:
    """Named views in either orientation, none missing, cut down to the `selected` ones."""
    codes, class_names = encode_labels(labels)
    data = PairedData(
        views=[_as_rows(X, len(codes)) for X in views.values()],
        view_names=tuple(views),
        present=np.ones((len(codes), len(views)), dtype=bool),
        labels=codes,
        class_names=class_names,
        ids=row_numbers(len(codes)),
        notes=notes,
    )
    return _select(data, selected)


def matlab_images(pixels: NDArray[Any], side: int) -> NDArray[Any]:
    """(n, side, side) upright images from rows that list their pixels column by column."""
    return pixels.reshape(-1, side, side).transpose(0, 2, 1)


def _select(data: PairedData, selected: Sequence[str] | None) -> PairedData:
    if selected is None:
        return data
    return data.select_views([selected] if isinstance(selected, str) else selected)


def _as_rows(X: Any, n_samples: int) -> Matrix:
    X = X if X.shape[0] == n_samples else X.T
    if sparse.issparse(X):
        return sparse.csr_array(X, dtype=np.float64)
    return np.ascontiguousarray(X, dtype=np.float64)
