"""The variables of a .mat file, v5 to v7.3, with objects such as categorical and string."""

import io
import struct
import warnings
import zlib
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import h5py
import numpy as np
import pandas as pd
import scipy.io
from pymatreader import read_mat
from scipy import sparse

from mvsub.data.errors import explaining_damage
from mvsub.data.files.request import MAX_GB, check_size
from mvsub.views.vocabulary import ID_NAMES, LABEL_NAMES, VIEW_NAMES, plain

_HEADER_BYTES, _SUBSYSTEM_OFFSET, _TAG_BYTES = 128, 116, 8
_NUMBERS = {"double", "single", "logical", "sparse"} | {
    f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
_MATRIX, _COMPRESSED = 14, 15  # the two tags that can open a variable in a v5 file


def read_variables(
    path: Path,
    max_gb: float = MAX_GB,
    note: Callable[[str], None] | None = None,
    is_spare: Callable[[str], bool] = lambda _: False,
) -> dict[str, Any]:
    """Each variable by name: cells are lists, structs are dicts, and axes of length 1 are gone.

    One that cannot be read is None, unless it could be a view and is not `is_spare`.
    """
    cure = (
        "It may be damaged or cut short: fetch it again, or save it from MATLAB or Octave with "
        "save -v7."
    )
    with explaining_damage(path, "a .mat file", cure):
        names = _survey(path, max_gb)
        variables = _read(path, names, is_spare)
    if names and note:
        note(f"{path.name} ends in bytes that are no variable; the variables before them are read.")
    return {name: value for name, value in variables.items() if not name.startswith(("__", "#"))}


def _read(path: Path, names: list[str] | None, is_spare: Callable[[str], bool]) -> dict[str, Any]:
    read = read_with_objects if _has_objects(path) else read_mat
    try:
        return read(path, variable_names=names)
    except MemoryError:
        raise
    except Exception:
        return _read_each(path, read, is_spare)


def _read_each(
    path: Path, read: Callable[..., dict[str, Any]], is_spare: Callable[[str], bool]
) -> dict[str, Any]:
    """One variable at a time, so that a fault stays with its own."""
    declared = import_matio().whosmat(path)
    variables: dict[str, Any] = dict.fromkeys(declared)
    for name, (shape, kind) in declared.items():
        try:
            variables[name] = (read_mat if kind in _NUMBERS else read)(path, [name])[name]
        except Exception as error:
            sizes = {n for other in declared.keys() - {name} for n in declared[other][0]}
            could_be_view = kind in _NUMBERS and min(shape) > 1 and not sizes.isdisjoint(shape)
            if (could_be_view or len(declared) == 1) and not is_spare(name):
                raise ValueError(f"variable {name}: {error}") from error
    return variables


def _has_objects(path: Path) -> bool:
    """Whether the file has the subsystem in which MATLAB keeps the contents of objects."""
    with path.open("rb") as file:
        version, _ = scipy.io.matlab.matfile_version(file)
        file.seek(_SUBSYSTEM_OFFSET)
        if version < 2:
            return version == 1 and bool(file.read(8).strip(b"\0 "))
    with h5py.File(path, "r") as file:
        return "#subsystem#" in file


def _survey(path: Path, max_gb: float) -> list[str] | None:
    """Check the unpacked size. Return the variables' names if stray bytes follow the last one."""
    size = path.stat().st_size
    check_size(size, max_gb, path)
    with path.open("rb") as file:
        version, _ = scipy.io.matlab.matfile_version(file)
        if version == 2:
            check_size(hdf5_bytes(path), max_gb, path)
        if version != 1:
            return None
        unpacked, end = _walk_v5(file, size)
        check_size(unpacked, max_gb, path)
        if end == size:
            return None
        # Given names, SciPy stops at the last one and never meets the stray bytes.
        file.seek(0)
        return [name for name, _, _ in scipy.io.whosmat(io.BytesIO(file.read(end)))]


def _walk_v5(file: io.BufferedReader, size: int) -> tuple[int, int]:
    """The unpacked bytes that the variables declare, and the offset at which the last one ends."""
    file.seek(_HEADER_BYTES - 2)
    tag = struct.Struct("<II" if file.read(2) == b"IM" else ">II")
    unpacked, end = 0, _HEADER_BYTES
    while end + _TAG_BYTES <= size:
        file.seek(end)
        kind, length = tag.unpack(file.read(_TAG_BYTES))
        if kind not in (_MATRIX, _COMPRESSED):
            break
        end += _TAG_BYTES + length
        if end > size:
            raise ValueError("it ends in the middle of a variable")
        if kind == _COMPRESSED:
            _, length = tag.unpack(zlib.decompressobj().decompress(file.read(4096), _TAG_BYTES))
        unpacked += length
    if not unpacked:
        raise ValueError("it holds no variable")
    return unpacked, end


def hdf5_bytes(path: Path) -> int:
    """What the arrays of an HDF5 file take once they are unpacked."""
    sizes: list[int] = []
    with h5py.File(path, "r") as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    return sum(sizes)


def import_matio() -> ModuleType:
    """mat-io sets an option of pandas as it loads, which must not outlast that."""
    with warnings.catch_warnings(action="ignore"), pd.option_context("future.infer_string", True):
        return import_module("matio")


def read_with_objects(path: Path, variable_names: list[str] | None) -> dict[str, Any]:
    """Each variable by name. An object that is no text is None."""
    variables = import_matio().load_from_mat(path, variable_names=variable_names)
    return {name: _plain(value) for name, value in variables.items()}


def _plain(value: Any) -> Any:
    if sparse.issparse(value):
        return sparse.csc_array(value)
    if isinstance(value, pd.DataFrame):
        return _key_columns(value) or None
    if isinstance(value, pd.Categorical):
        return _texts(value)
    if not isinstance(value, np.ndarray):
        return None
    array = np.asarray(value).squeeze()
    if array.dtype.names:
        return {name: _plain(array[name]) for name in array.dtype.names}
    if array.dtype.kind == "O":
        return [_plain(member) for member in array.ravel()] if array.ndim else _plain(array.item())
    return _texts(array) if array.dtype.kind == "T" else array


def _texts(values: Any) -> np.ndarray:
    """<undefined> and <missing> become empty."""
    texts = np.asarray(values, dtype=object)
    return np.where(pd.isna(texts), "", texts).astype(str).squeeze()


def _key_columns(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """What a table may say of the samples. Its measurements would each pass for a view."""
    columns = {}
    for name, column in table.items():
        if not pd.api.types.is_numeric_dtype(column):
            columns[str(name)] = _texts([_single(cell) for cell in column])
        elif plain(str(name)) in LABEL_NAMES | ID_NAMES | VIEW_NAMES:
            columns[str(name)] = column.to_numpy()
    return columns


def _single(cell: Any) -> Any:
    """A cellstr column wraps each text in an array."""
    if isinstance(cell, np.ndarray):
        return cell.item() if cell.size == 1 else None
    return cell
