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
from mvsub.data.files.limits import MAX_GB, check_size

_HEADER_BYTES, _TAG_BYTES = 128, 8
_MATRIX, _COMPRESSED = 14, 15  # the two tags that can open a variable in a v5 file


def read_variables(
    path: Path, max_gb: float = MAX_GB, note: Callable[[str], None] | None = None
) -> dict[str, Any]:
    """Each variable by name: cells are lists, structs are dicts, and axes of length 1 are gone."""
    try:
        names = _survey(path, max_gb)
        with warnings.catch_warnings():
            # MATLAB objects cannot be read; they matter only if someone asks for one.
            warnings.simplefilter("ignore")
            variables = read_mat(path, variable_names=names)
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
