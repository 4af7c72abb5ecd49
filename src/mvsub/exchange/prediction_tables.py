"""Predictions as text, and the header, index and seconds that a CSV file may put around them."""

import csv
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mvsub.exchange.export import Export

Texts: TypeAlias = NDArray[np.str_]

_INDEX_HEADINGS = ("", "id", "repeat")


def canonical(text: str) -> str:
    """One spelling for a whole number, so that 2, 2.0 and 2.000e+00 are the same."""
    text = text.strip()
    with suppress(ValueError):
        if not text.isdigit() and float(text).is_integer():
            return str(int(float(text)))
    return text


def read_cells(path: Path) -> list[list[str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.reader(file) if row]
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(f"Cannot read {path.name} ({error}). Save it as UTF-8 CSV.") from None
    if not rows or (len(rows[0]) == 1 and {";", "\t"} & {*rows[0][0]}):
        raise ValueError(f"{path.name} holds no comma-separated values. Save it with commas.")
    return rows


def without_margins(cells: Texts, export: Export, source: str) -> tuple[Texts, Texts | None]:
    """The predictions and the seconds of a table. Ids in its header or index set the order."""
    if sorted(cells.shape) == sorted(export.test.shape) or not _has_header(cells):
        return cells, None
    header, body = np.strings.lower(cells[0]), cells[1:]
    has_index, is_seconds = header[0] in _INDEX_HEADINGS, header == "seconds"
    kept = ~is_seconds & (np.arange(len(header)) >= has_index)
    table, seconds = body[:, kept], body[:, is_seconds.argmax()] if is_seconds.any() else None
    if table.shape[1] == len(export.ids):
        return table[:, _positions(cells[0, kept], export) or slice(None)], seconds
    if not has_index or len(table) != len(export.ids):
        return table, seconds
    if not (positions := _positions(body[:, 0], export)):
        raise ValueError(
            f"The first column of {source} does not hold the ids of {export.name}, such as "
            f"{export.ids[0]}. Use its ids, or leave the column out."
        )
    return table[positions], seconds


def _has_header(cells: Texts) -> bool:
    """Whether the first row counts the columns, or gives each a name that is no prediction."""
    first = np.strings.lower(cells[0])
    names = list(cells[0, 1:] if first[0] in _INDEX_HEADINGS else cells[0])
    is_count = any(set(names) == set(_numbers(start, len(names))) for start in (0, 1))
    are_names = len(set(names)) == len(names) and not np.isin(names, cells[1:]).any()
    return len(cells) > 1 and (is_count or are_names or "seconds" in first)


def _positions(labels: Texts, export: Export) -> list[int]:
    """Where each sample stands, if the labels are the samples' ids or numbers."""
    place, n = {text: position for position, text in enumerate(labels)}, len(export.ids)
    for wanted in (list(map(canonical, export.ids)), _numbers(0, n), _numbers(1, n)):
        if place.keys() == set(wanted):
            return [place[text] for text in wanted]
    return []


def _numbers(start: int, count: int) -> list[str]:
    return [str(number) for number in range(start, start + count)]
