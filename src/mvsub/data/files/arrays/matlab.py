"""The variables of a .mat file, v5 to v7.3."""

import io
import struct
import warnings
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import scipy.io
from pymatreader import read_mat

from mvsub.data.errors import DataError
from mvsub.data.files.arrays.matlab_objects import import_matio, read_with_objects
from mvsub.data.files.limits import MAX_GB, check_size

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
    try:
        names = _survey(path, max_gb)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about objects, which matter only if asked for
            variables = _read(path, names, is_spare)
    except (DataError, MemoryError):
        raise
    except Exception as error:  # damage surfaces as any of a dozen exception types
        raise DataError(
            f"{path} cannot be read as a .mat file ({error}). It may be damaged or cut short: "
            "fetch it again, or save it from MATLAB or Octave with save -v7."
        ) from error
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
            check_size(_hdf5_bytes(path), max_gb, path)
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


def _hdf5_bytes(path: Path) -> int:
    sizes: list[int] = []
    with h5py.File(path, "r") as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    return sum(sizes)
