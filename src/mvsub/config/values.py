"""The text after `key=`, read by Hydra's grammar but without its need for quotes."""

import re
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

_ITEM = re.compile(r"[^,\[\]]+")


def parse_values(text: str) -> list[Any]:
    """The values that `text` lists: several for `a,b` or `range(3)`, otherwise one."""
    override = _parse(text) or _parse(_ITEM.sub(_quote_if_needed, text))
    if override is None:
        return [text]
    if not override.is_sweep_override():
        return [override.value()]
    if not (override.is_choice_sweep() or override.is_range_sweep()):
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
