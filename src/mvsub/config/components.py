"""Building the objects that a config names by `_target_`."""

import copy
import difflib
import inspect
import pkgutil
import sys
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from mvsub.config.python_objects import objects_in_use
from mvsub.methods import NEEDS_TORCH
from mvsub.methods.parameters import check_parameters

# One group's part of a config: the option's `name`, its `_target_` and the target's arguments.
Spec: TypeAlias = dict[str, Any]

_NOT_FOUND = (ImportError, AttributeError, ValueError, TypeError)
_TARGET_RULE = (
    "_target_ must be module.Class, with module.py in the --config-dir folder and not named like "
    "an installed module."
)
_signature = lru_cache(inspect.signature)


class ConfigError(ValueError):
    """A config cannot be run. The message names the cause and the cure."""


def add_import_folders(folders: Iterable[Path]) -> None:
    """Let targets name the modules in a user's folders, which never shadow installed ones."""
    sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]


def target(spec: Spec) -> Any:
    """The class or function that a spec names."""
    if spec["_target_"] in objects_in_use().objects:
        return objects_in_use().objects[spec["_target_"]]
    module, _, name = str(spec["_target_"]).rpartition(".")
    try:
        # resolve_name would first search the disk for a module of the whole name.
        if module in sys.modules and hasattr(sys.modules[module], name):
            return getattr(sys.modules[module], name)
        return pkgutil.resolve_name(spec["_target_"])
    except Exception as error:  # Importing a user's module can raise anything.
        if isinstance(error, ModuleNotFoundError) and error.name == "torch":
            raise ConfigError(f"'{spec['name']}' {NEEDS_TORCH}") from error
        cause = f"{type(error).__name__}: {error}"
        cure = _TARGET_RULE if isinstance(error, _NOT_FOUND) else "Correct its module."
        raise ConfigError(
            f"Cannot load {spec['_target_']} for '{spec['name']}' ({cause}). {cure}"
        ) from error


def arguments(spec: Spec) -> dict[str, Any]:
    return {key: _real(item) for key, item in spec.items() if key not in ("name", "_target_")}


def _real(value: Any) -> Any:
    """A config's value, with its own copy of each object that it refers to."""
    if type(value) in (list, tuple):
        return type(value)(map(_real, value))
    if isinstance(value, dict):
        return {key: _real(item) for key, item in value.items()}
    is_reference = isinstance(value, str) and value in objects_in_use().objects
    return copy.deepcopy(objects_in_use().objects[value]) if is_reference else value


def parameters(spec: Spec) -> dict[str, inspect.Parameter]:
    """What the spec's target accepts."""
    found = target(spec) if "_target_" in spec else None
    return dict(_signature(found).parameters) if callable(found) else {}


def build(spec: Spec, **extra: Any) -> Any:
    """An instance of the spec's class, with checked arguments; None if it names no class."""
    if "_target_" not in spec:
        return None
    cls, values = target(spec), arguments(spec) | extra
    check_parameters(cls, values)
    return cls(**values)


def build_method(spec: Spec, seed: int) -> Any:
    """The spec's estimator, seeded if it takes a seed."""
    return build(spec, random_state=seed) if "random_state" in parameters(spec) else build(spec)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word."""
    choices = list(choices)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    hint = f"Did you mean {close[0]}? " if close else ""
    return f"{hint}Choose from: {', '.join(choices)}." if choices else "It takes none."
