"""What a model file calls each class. A stable name says nothing of the module that defines it.

An estimator's stable name is the one that `mvsub` exports it by. The classes that estimators hold
are listed in classes.toml. Any other class is named by its path, `module:Class`.
"""

import dataclasses
import pkgutil
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator

import mvsub

TABLE = Path(__file__).with_suffix(".toml")

_OWN_PATH = re.compile(r"mvsub\.(methods|numerics|views|diagnostics)(\.[a-z]\w*)+:\w+")


class Classes:
    """The classes that a file may name: mvsub's own, and the `trusted` classes or paths."""

    def __init__(self, trusted: Iterable[type | str] = ()) -> None:
        self._trusted = {it if isinstance(it, str) else class_name(it): it for it in trusted}

    def name(self, cls: type) -> str | None:
        """What to write for a class; None if it may not be saved."""
        path = class_name(cls)
        return stable_name(cls) or (path if path in self._trusted or _is_own(cls) else None)

    def find(self, name: str) -> type[Any] | None:
        """The class that a file names; None if it may not be built."""
        if ":" not in name:
            return _with_stable_name(name)
        if _OWN_PATH.fullmatch(name):
            return cls if _is_own(cls := pkgutil.resolve_name(name)) else None
        found = self._trusted.get(name) or self._trusted_namesake(name)
        return pkgutil.resolve_name(found) if isinstance(found, str) else found

    def _trusted_namesake(self, path: str) -> type | None:
        """A class that was saved in a notebook may have moved to a module since."""
        name = path.partition(":")[2]
        classes = [it for it in self._trusted.values() if isinstance(it, type)]
        namesakes = [cls for cls in classes if cls.__qualname__ == name]
        return namesakes[0] if len(namesakes) == 1 else None


def class_name(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def stable_name(cls: type) -> str | None:
    for name in (cls.__name__, *held_classes()):
        if name.rpartition(".")[2] == cls.__name__ and _with_stable_name(name) is cls:
            return name
    return None


@cache
def held_classes() -> dict[str, str]:
    """The path of each class that has a stable name without being an exported estimator."""
    return tomllib.loads(TABLE.read_text(encoding="utf-8"))["held"]


def _with_stable_name(name: str) -> type[Any] | None:
    if name in held_classes():
        return pkgutil.resolve_name(held_classes()[name])
    exported = getattr(mvsub, name, None)
    return exported if isinstance(exported, type) and issubclass(exported, BaseEstimator) else None


def _is_own(cls: Any) -> bool:
    if not (isinstance(cls, type) and _OWN_PATH.fullmatch(class_name(cls))):
        return False
    return issubclass(cls, BaseEstimator) or dataclasses.is_dataclass(cls)
