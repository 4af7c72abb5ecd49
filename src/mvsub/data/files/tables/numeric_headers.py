"""Whether a first row of numbers, such as wavelengths or days, names the columns."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mvsub.data.files.names import AXIS_NAMES, plain
from mvsub.data.files.tables.numbers import is_text, looks_like_number, loose_numbers

_ROWS, _COLUMNS = 40, 200  # as much of the table as it takes to tell
_FAR = 10  # times the range of the data


def is_numeric_header(rows: Sequence[list[str]], numeric: list[bool]) -> bool | None:
    """True for a header, False for a sample, and None if the first row could well be either."""
    first, body = rows[0], rows[1 : _ROWS + 1]
    has_corner = not (numeric[0] and looks_like_number(first[0]))
    columns = [j for j in range(has_corner, len(first)) if numeric[j] and first[j]][:_COLUMNS]
    names = [first[j] for j in columns]
    if not body or not names or len(set(names)) < 0.9 * len(names):
        return False
    if first[has_corner:] == [str(j) for j in range(len(first) - has_corner)]:  # as pandas does
        is_whole = all(cell.isdigit() for row in body for cell in row[has_corner:] if cell)
        if not (first[0] and is_whole):
            return True
        return None if len(names) > 2 else False

    values = loose_numbers([[row[j] for j in columns] for row in (first, *body)])
    is_number = np.isfinite(values[0])
    axis, data = values[0, is_number], values[1:, is_number]
    row_names = [row[0] for row in body]
    if not first[0] and _are_row_names(row_names, is_ordered=_is_monotonic(axis)):
        return True
    if is_axis(first[0], axis):
        return True
    if len(axis) < 2 or not np.isfinite(data).any():
        return False
    has_words = any(map(is_text, names)) or is_unlike(first[0], row_names)
    signs = has_words + _is_regular(axis, data) + _is_far(axis, data) + _is_rounder(axis, data)
    if signs > 2 and _is_monotonic(axis):
        return True
    return None if signs > 1 else False


def is_axis(name: str, values: NDArray[np.float64]) -> bool:
    """Whether these are wavelengths, genes' numbers or the like, and no measurements."""
    if plain(name.partition("(")[0]) not in AXIS_NAMES or not 1 < len(values) == len(set(values)):
        return False
    return bool((values % 1 == 0).all()) or (len(values) > 2 and _is_monotonic(values))


def _are_row_names(cells: list[str], *, is_ordered: bool) -> bool:
    """Whole numbers may be a feature whose first cell is empty, unless the header has an order."""
    is_distinct = len(set(cells)) == len(cells)
    return is_distinct and all(is_text(cell) or (is_ordered and cell.isdigit()) for cell in cells)


def is_unlike(corner: str, cells: list[str]) -> bool:
    """As `Wavelength` is unlike s1, s2, s3."""
    n_numbered = sum(bool(re.search(r"\d", cell)) for cell in cells)
    return is_text(corner) and not re.search(r"\d", corner) and 2 * n_numbered >= len(cells)


def _is_monotonic(values: NDArray[np.float64]) -> bool:
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


def _is_evenly_spaced(values: NDArray[np.float64]) -> bool:
    return _is_monotonic(values) and np.allclose(np.diff(values), values[1] - values[0])


def _is_regular(axis: NDArray[np.float64], data: NDArray[np.float64]) -> bool:
    """Whether it has an order that chance would seldom give it, and that most samples lack."""
    return any(
        len(axis) >= enough and has_order(axis) and 2 * sum(map(has_order, data)) <= len(data)
        for has_order, enough in ((_is_evenly_spaced, 3), (_is_monotonic, 5))
    )


def _is_far(axis: NDArray[np.float64], data: NDArray[np.float64]) -> bool:
    low, high = np.nanmin(data), np.nanmax(data)
    return bool(np.median(np.abs(axis - axis.clip(low, high))) > _FAR * (high - low) > 0)


def _is_rounder(axis: NDArray[np.float64], data: NDArray[np.float64]) -> bool:
    """Whether it is whole numbers above fractions."""
    return bool((axis % 1 == 0).all() and np.mean(data[np.isfinite(data)] % 1 != 0) > 0.7)
