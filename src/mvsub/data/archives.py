"""Numbered images in a zip file, a tar file or a folder. Nothing is extracted to disk."""

import hashlib
import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mvsub.data.errors import DataError

Numbers: TypeAlias = tuple[int, ...]
_Member: TypeAlias = tuple[str, Callable[[], Any]]

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz")
MAX_MEMBER_BYTES = 16 * 2**20
# zipfile raises RuntimeError for a member that is encrypted or compressed in an unknown way.
READ_ERRORS = (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


def read_members(path: Path, pattern: re.Pattern[str]) -> dict[Numbers, bytes]:
    """The files whose paths match, keyed and sorted by the numbers that `pattern` captures."""
    found: dict[Numbers, bytes] = {}
    try:
        for name, open_member in _members(path):
            if not (match := pattern.search(name)):
                continue
            numbers = tuple(map(int, match.groups()))
            with open_member() as member:
                content = _read_image_file(member, name, path)
            if found.setdefault(numbers, content) != content:
                raise DataError(f"{path} holds two different versions of {name}. Keep one.")
    except READ_ERRORS as error:
        raise DataError(f"{path} cannot be read ({error}). Get a fresh copy.") from error
    return dict(sorted(found.items()))


def holds_members(folder: Path, pattern: re.Pattern[str]) -> bool:
    """Whether any file's path below `folder` matches."""
    return any(pattern.search(name) for name, _ in _folder_members(folder))


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    """The hash of a file."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, algorithm).hexdigest()
    except OSError as error:
        raise DataError(f"{path} cannot be read ({error.strerror}).") from error


def content_digest(path: Path, pattern: re.Pattern[str]) -> str:
    """A SHA-256 that changes whenever `read_members` would give something else."""
    if not path.is_dir():
        return file_digest(path)
    digest = hashlib.sha256()
    for numbers, content in read_members(path, pattern).items():
        digest.update(f"{numbers}{len(content)}".encode() + content)
    return digest.hexdigest()


def decode_grey(content: bytes, side: int, origin: str) -> NDArray[np.uint8]:
    """An image file as (side, side) grey levels, resized bicubically if it has another size."""
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG", "PNG"]) as image:
            return np.asarray(image.convert("L").resize((side, side), Image.Resampling.BICUBIC))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise DataError(f"{origin} is not a readable image. Get a fresh copy.") from error


def _read_image_file(member: IO[bytes], name: str, path: Path) -> bytes:
    content = b""
    while block := member.read(2**16):
        content += block
        if len(content) > MAX_MEMBER_BYTES:
            raise DataError(f"{name} in {path} is far larger than any image of this data set.")
    return content


def _members(path: Path) -> Iterator[_Member]:
    if path.is_dir():
        yield from _folder_members(path)
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path) as zipped:
            yield from ((info.filename, partial(zipped.open, info)) for info in zipped.infolist())
    else:
        with tarfile.open(path) as tar:
            yield from ((info.name, partial(tar.extractfile, info)) for info in tar if info.isreg())


def _folder_members(folder: Path) -> Iterator[_Member]:
    # Large sets are often linked into place, and `rglob` does not follow links.
    for top in [folder, *(link for link in folder.glob("*/") if link.is_symlink())]:
        for file in top.rglob("*.*"):
            yield file.as_posix(), partial(file.open, "rb")
