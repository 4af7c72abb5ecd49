"""The rows of a user's file of quoted scores, as people type and save them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from mvsub.report.cells import group_by
from mvsub.report.literature import bibtex_keys
from mvsub.report.quoted import NUMBER, Quote, conditions_of, simplified

_HEADINGS = {
    "method": ("method", "methods", "model"),
    "dataset": ("dataset", "datasets", "data", "set"),
    "setting": ("setting", "settings", "condition", "protocol"),
    "metric": ("metric", "measure"),
    "value": ("value", "mean", "result"),
    "std": ("std", "sd"),
    "source": ("source", "reference", "paper"),
    "cite": ("cite", "citekey", "bibtex"),
}
_REQUIRED = ("method", "dataset", "metric", "value", "source")
_LAYOUT = (
    "the columns method, data set, setting, metric, value and source, and a row for each score"
)
# What papers print where they have no score; a dash simplifies to nothing.
_NOT_REPORTED = ("", "na", "nan", "none", "oom")
_VALUE = re.compile(
    rf"(?P<mean>-?{NUMBER}) ?%? ?(?:(?:±|\+/?-|\(±?) ?(?P<std>{NUMBER}) ?%?\)?)? ?%?"
)
_BIBTEX_KEY = r"[A-Za-z0-9_:./+-]+"


def parse_quotes(lines: Iterable[tuple[int, Sequence[str]]], file: str) -> list[Quote]:
    """The quotes in the numbered lines of a table. `file` names it in messages."""
    header: list[str] = []
    columns: list[str] = []
    quotes, without_unit = [], []
    for line, cells in lines:
        cells = [" ".join(cell.split()) for cell in cells]
        if not columns:  # A title may stand above the header.
            header, columns = cells, _columns(cells, file)
            continue
        origin = f"{file}, line {line}"
        fields = _fields(cells, columns, origin)
        if simplified(fields["value"]) in _NOT_REPORTED or fields["method"].startswith("#"):
            continue
        quotes.append(_quote(fields, origin))
        if "%" not in fields["value"] + fields["metric"] + header[columns.index("value")]:
            without_unit.append(quotes[-1])
    if not quotes:
        raise ValueError(f"{file} quotes no score. It needs a header with {_LAYOUT}.")
    fractions = _fractions(without_unit)
    return [_times_100(quote) if quote in fractions else quote for quote in quotes]


def _columns(header: Sequence[str], file: str) -> list[str]:
    """What each column holds; empty if this row is no header."""
    meanings = {heading: field for field, headings in _HEADINGS.items() for heading in headings}
    names = [simplified(cell) for cell in header]
    # "Score" is whichever of the two has no other column.
    meanings["score"] = "value" if set(names) & set(_HEADINGS["metric"]) else "metric"
    columns = [meanings.get(name, "") for name in names]
    if "method" not in columns:
        return []
    if absent := [field for field in _REQUIRED if field not in columns]:
        raise ValueError(f"{file} has no column '{absent[0]}'. It needs {_LAYOUT}.")
    if twice := [field for field in _HEADINGS if columns.count(field) > 1]:
        raise ValueError(f"{file} has two columns for the {twice[0]}. Rename or remove one.")
    return columns


def _fields(cells: list[str], columns: list[str], origin: str) -> dict[str, str]:
    fields = dict.fromkeys(_HEADINGS, "") | dict(zip(columns, cells, strict=False))
    surplus = list(filter(None, cells[len(columns) :]))
    if not surplus:
        return fields
    # A source such as `Lu et al., 2024` is often typed without quotation marks. One that starts
    # with a digit is more likely the end of a value with a decimal comma.
    if columns[-1] == "source" and not fields["source"][:1].isdigit():
        return fields | {"source": ", ".join([fields["source"], *surplus])}
    raise ValueError(
        f"{origin} has more cells than the header. Put quotation marks around any cell that "
        "holds a comma."
    )


def _quote(fields: dict[str, str], origin: str) -> Quote:
    if empty := [field for field in _REQUIRED if not fields[field]]:
        raise ValueError(f"{origin} has no {empty[0]}. Fill it in on every row.")
    text = fields["value"].replace("−", "-")
    if fields["std"] and simplified(fields["std"]) not in _NOT_REPORTED:
        text += f"±{fields['std'].lstrip('± ')}"
    if not (value := _VALUE.fullmatch(text)):
        raise ValueError(f"{origin}: '{text}' is no score. Write it as 85.1, or as 85.1±0.3.")
    mean = Decimal(value["mean"].replace(",", "."))
    std = Decimal(value["std"].replace(",", ".")) if value["std"] else None
    if abs(mean) > 100:
        raise ValueError(f"{origin}: {text} is over 100. Give a percentage or a fraction.")
    source, cite = _source_and_key(fields["source"], fields["cite"], origin)
    return Quote(
        method=fields["method"],
        dataset=fields["dataset"],
        setting=fields["setting"],
        conditions=conditions_of(fields["setting"]),
        metric=fields["metric"],
        mean=mean,
        std=std,
        source=source,
        cite=cite,
        origin=origin,
    )


def _source_and_key(source: str, key: str, origin: str) -> tuple[str, str | None]:
    """The source as text, in which a citation reads [key], and its BibTeX key."""
    if command := re.search(rf"[~ ]?\\cite[pt]?\{{({_BIBTEX_KEY})\}}", source):
        return source.replace(command[0], f" [{command[1]}]").strip(), command[1]
    if source in bibtex_keys():
        return f"[{source}]", source
    if key and not re.fullmatch(_BIBTEX_KEY, key):
        raise ValueError(f"{origin}: '{key}' is no BibTeX key. Use letters, digits and : . _ -")
    return source, key or None


def _fractions(quotes: list[Quote]) -> set[Quote]:
    """Those that are fractions, and not percentages. A source prints all its scores alike."""
    fractions = set()
    for source, found in group_by(quotes, lambda quote: quote.source).items():
        small = [quote for quote in found if abs(quote.mean) <= 1]
        if len(small) == len(found):
            fractions.update(found)
        elif doubtful := next((quote for quote in small if quote.mean), None):
            raise ValueError(
                f"{doubtful.origin}: {doubtful.mean} may be a fraction or a percentage, as other "
                f"scores from {source} are over 1. Write {doubtful.mean}% or "
                f"{doubtful.mean.scaleb(2):f}%."
            )
    return fractions


def _times_100(quote: Quote) -> Quote:
    std = None if quote.std is None else quote.std.scaleb(2)
    return replace(quote, mean=quote.mean.scaleb(2), std=std)
