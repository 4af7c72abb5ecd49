"""Predictions as text, and the header, index and seconds that a CSV file may put around them."""

from contextlib import suppress
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mvsub.data.files.tables.headers import heads_categories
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
    first = np.strings.lower(cells[0])
    is_marked = "seconds" in first or first[0] in _INDEX_HEADINGS[1:]
    return len(cells) > 1 and (is_marked or heads_categories(cells.tolist()))


def _positions(labels: Texts, export: Export) -> list[int]:
    """Where each sample stands, if the labels are the samples' ids or numbers."""
    place, n = {text: position for position, text in enumerate(labels)}, len(export.ids)
    for wanted in (list(map(canonical, export.ids)), _numbers(0, n), _numbers(1, n)):
        if place.keys() == set(wanted):
            return [place[text] for text in wanted]
    return []


def _numbers(start: int, count: int) -> list[str]:
    return [str(number) for number in range(start, start + count)]
