"""The one error that loading data raises, and how a library's failure becomes it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from mvsub.views.rules import DataError as DataError


@contextmanager
def explaining_damage(file: object, kind: str, cure: str) -> Iterator[None]:
    """Wrap a library's reading of a file, in which damage surfaces as almost any exception."""
    try:
        # The libraries warn of styles, old versions and objects that matter only if asked for.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DataError, PermissionError, MemoryError):
        raise
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise DataError(f"{file} cannot be read as {kind} ({cause}). {cure}") from error


def import_extra(module: str, path: Path) -> ModuleType:
    """The library of the omics extra that reads this file."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about its own future
            return import_module(module)
    except ImportError as error:
        raise DataError(
            f"Reading {path.name} needs {module}, which cannot be imported ({error}). Install "
            "mvsub's extra, as in pip install '.[omics]' in its folder."
        ) from error
