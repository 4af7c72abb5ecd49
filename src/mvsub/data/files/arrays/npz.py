"""The arrays of a .npz or .npy file. Nothing is ever unpickled."""

import math
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from scipy import sparse

from mvsub.data.errors import DataError, explaining_damage
from mvsub.data.files.request import check_size

_SAVED_SPARSE = {"format", "shape", "data"}  # what scipy.sparse.save_npz always writes


def read_arrays(path: Path, max_gb: float, skip: Callable[[str], bool]) -> dict[str, Any]:
    """Each array by name, but for those to skip. A file of one array names it after itself."""
    cure = "It may be damaged or cut short: fetch it again, or save it with numpy.savez."
    with explaining_damage(path, "a NumPy file", cure):
        if path.suffix.lower() != ".npy":
            return _read_archive(path, max_gb, skip)
        with path.open("rb") as file:
            check_size(_declared_bytes(file, path.stem, path), max_gb, path)
        return {path.stem: np.load(path, allow_pickle=False)}


def _read_archive(path: Path, max_gb: float, skip: Callable[[str], bool]) -> dict[str, Any]:
    sizes = {}
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            name = member.removesuffix(".npy")
            if not skip(name):
                with archive.open(member) as file:
                    sizes[name] = _declared_bytes(file, name, path)
    check_size(sum(sizes.values()), max_gb, path)
    if sizes.keys() >= _SAVED_SPARSE:
        return {path.stem: sparse.load_npz(path)}
    with np.load(path, allow_pickle=False) as arrays:
        return {name: arrays[name] for name in sizes}


def _declared_bytes(file: IO[bytes], name: str, path: Path) -> int:
    major, _ = npy.read_magic(file)
    read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise DataError(
            f"'{name}' in {path.name} is an object array. Reading one means unpickling, which can "
            "run code, so mvsub never does. Save each view as its own array and text as str: "
            "numpy.savez(path, X1=…, X2=…, y=labels.astype(str)). If it is not needed, set "
            f"dataset.ignore=[{name}]."
        )
    return math.prod(shape) * dtype.itemsize
