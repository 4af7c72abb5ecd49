"""Decoded images and extracted features, kept between runs and shared between processes."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mvsub.atomic import staged
from mvsub.data.locations import cache_dir

Arrays: TypeAlias = dict[str, NDArray[Any]]

_CONTENTS = "_contents"


def cached_arrays(name: str, version: int, digest: str, build: Callable[[], Arrays]) -> Arrays:
    """What `build` returns, computed once per `version` of it and `digest` of its input."""
    path = _path(name, version, digest)
    # Damage surfaces as almost any exception, and the cure is always to rebuild.
    with suppress(Exception):
        return _read(path)
    _write(path, arrays := build())
    return arrays


@contextmanager
def cached_rows(name: str, version: int, digest: str, keys: Iterable[str]) -> Iterator[Arrays]:
    """The stored rows that have these keys. Any that the block adds are kept, even if it fails."""
    path, wanted = _path(name, version, digest), set(keys)
    rows: Arrays = {}
    with suppress(Exception):
        stored = _read(path)
        pairs = zip(stored["keys"].tolist(), stored["rows"], strict=True)
        rows = {key: row for key, row in pairs if key in wanted}
    n_stored = len(rows)
    try:
        yield rows
    finally:
        if len(rows) > n_stored:
            _write(path, {"keys": np.array(list(rows)), "rows": np.array(list(rows.values()))})


def _path(name: str, version: int, digest: str) -> Path:
    return cache_dir() / "arrays" / f"{name}-v{version}-{digest[:32]}.npz"


def _write(path: Path, arrays: Arrays) -> None:
    entries: dict[str, Any] = {_CONTENTS: list(arrays), **arrays}
    # A full or read-only cache costs time, not the result.
    with suppress(OSError), staged(path) as draft:
        np.savez(draft, **entries)


def _read(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        if damaged := stored.zip.testzip():
            raise zipfile.BadZipFile(damaged)
        return {name: stored[name] for name in stored[_CONTENTS].tolist()}
