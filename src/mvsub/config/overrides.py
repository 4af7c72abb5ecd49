"""What a user asks for on top of the defaults, and how a command line writes it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from mvsub.config.keys import FILE_KEYS, MAYBE_FILE_KEYS, RUN_PATH_KEYS

_ITEM = re.compile(r"[^,\[\]]+")


@dataclass
class Overrides:
    """Each key's values; the methods that `+method=` adds to a preset; and Hydra's own keys."""

    values: dict[str, list[Any]] = field(default_factory=dict)
    added_methods: list[Any] = field(default_factory=list)
    for_hydra: list[str] = field(default_factory=list)
    experiment: str | None = None


@dataclass(frozen=True)
class Variant:
    """A value of a group's key that says more than a name: an option with settings of its own.

    Attributes:
        settings: Overrides of the option's keys, for this value alone.
        definition: What the option's YAML file would hold, if it has none.
    """

    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    definition: dict[str, Any] | None = None
    title: str | None = None


def absolute(path: str | PathLike[str]) -> str:
    """A path that means the same in every process."""
    return str(Path(path).expanduser().absolute())


def parse_overrides(words: Sequence[str], *, multirun: bool) -> Overrides:
    """Read the `key=value` words of a command line."""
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
    if key in RUN_PATH_KEYS:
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


def parse_values(text: str) -> list[Any]:
    """The values that `text` lists: several for `a,b` or `range(3)`, otherwise one.

    This is Hydra's grammar, without its need for quotes.
    """
    override = _parse(text) or _parse(_ITEM.sub(_quote_if_needed, text))
    if override is None:
        return [text]
    if not override.is_sweep_override():
        return [override.value()]
    if override.is_range_sweep():
        return list(override.sweep_iterator())
    if not override.is_choice_sweep():
        raise ValueError(f"Cannot sweep over '{text}'. List the values, as in a,b,c.")
    return [parse_value(item) for item in override.sweep_string_iterator()]


def parse_value(text: str) -> Any:
    """One value. Commas outside brackets are part of the text."""
    values = parse_values(text)
    return values[0] if len(values) == 1 else text


def quote(text: str) -> str:
    """`text` as an override value that Hydra reads back unchanged."""
    return QuotedString(text.replace("${", r"\${"), Quote.single).with_quotes()


def _parse(text: str) -> Override | None:
    try:
        return OverridesParser.create().parse_override(f"key={text}")
    except HydraException:
        return None


def _quote_if_needed(item: re.Match[str]) -> str:
    return item[0] if _parse(item[0]) else quote(item[0].strip())
