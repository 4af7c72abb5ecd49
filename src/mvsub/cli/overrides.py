"""The `key=value` words of a command line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mvsub.config.keys import FILE_KEYS, FOLDER_KEYS, MAYBE_FILE_KEYS
from mvsub.config.overrides import Overrides, absolute
from mvsub.config.values import parse_value, parse_values


def parse_overrides(words: Sequence[str], *, multirun: bool) -> Overrides:
    found = Overrides()
    for word in words:
        written, equals, text = word.partition("=")
        key = written.lstrip("+")
        if not equals or not key:
            raise ValueError(
                f"'{word}' is not of the form key=value. Put no spaces around = or after commas, "
                "and quote a path that has spaces."
            )
        if key.startswith(("hydra.", "hydra/")):
            found.for_hydra.append(word)
        elif key == "experiment":
            found.experiment = text
        elif written == "+method":
            found.added_methods += parse_values(text)
        elif key in found.values:
            raise ValueError(f"{key} is given twice. To sweep it, write -m {key}=a,b.")
        else:
            found.values[key] = _values(key, text, multirun)
    return found


def _values(key: str, text: str, multirun: bool) -> list[Any]:
    if key in FOLDER_KEYS:
        return [None if text == "null" else _path(text)]
    if key in FILE_KEYS:
        several = multirun and not Path(_path(text)).exists() and not _is_quoted(text)
        return [_path(part) for part in (text.split(",") if several else [text])]
    if key in MAYBE_FILE_KEYS and text and Path(_path(text)).is_file():
        return [_path(text)]
    return parse_values(text) if multirun or key != "dataset.labels" else [parse_value(text)]


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] and text[0] in "'\""


def _path(text: str) -> str:
    """The path as typed, made absolute. Quotes meant for Hydra are not needed, but allowed."""
    return absolute(text[1:-1] if _is_quoted(text) else text)
