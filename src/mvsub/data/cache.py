"""Decoded images and extracted features, kept between runs and shared between processes."""

import zipfile
from collections.abc import Callable
from contextlib import suppress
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
    path = cache_dir() / "arrays" / f"{name}-v{version}-{digest[:32]}.npz"
    # Damage surfaces as almost any exception, and the cure is always to rebuild.
    with suppress(Exception):
        return _read(path)
    arrays = build()
    entries: dict[str, Any] = {_CONTENTS: list(arrays), **arrays}
    # A full or read-only cache costs time, not the result.
    with suppress(OSError), staged(path) as draft:
        np.savez(draft, **entries)
    return arrays


def _read(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        if damaged := stored.zip.testzip():
            raise zipfile.BadZipFile(damaged)
        return {name: stored[name] for name in stored[_CONTENTS].tolist()}
