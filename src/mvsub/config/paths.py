"""Where a relative path in a user's YAML file leads, from whatever folder the command runs in."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mvsub.config.components import Spec
from mvsub.config.keys import FILE_KEYS, MAYBE_FILE_KEYS


def anchored(group: str, spec: Spec, config_folders: Sequence[Path]) -> Spec:
    """The spec with each path that is found from a config folder made absolute.

    A path is sought in the folder itself, beside its YAML files, and in its parent. One that is
    in none of these stays relative to the working folder.
    """
    bases = [
        base
        for folder in config_folders
        for base in (folder, folder / "experiment", folder / group, folder.parent)
    ]
    return {name: _found(f"{group}.{name}", value, bases) for name, value in spec.items()}


def _found(key: str, value: Any, bases: list[Path]) -> Any:
    if key not in (*FILE_KEYS, *MAYBE_FILE_KEYS) or not isinstance(value, str):
        return value
    is_there = Path.exists if key in FILE_KEYS else Path.is_file
    places = [] if Path(value).is_absolute() else [base / value for base in bases]
    return next((str(path.resolve()) for path in places if is_there(path)), value)
