"""Where a table starts: its header, of words or of numbers, below any title."""

import re
from collections.abc import Collection, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mvsub.data.errors import DataError
from mvsub.data.files.tables.numbers import has_no_value, is_text, looks_like_number, loose_numbers
from mvsub.views.vocabulary import is_axis_name, is_id_name, is_subject_name, plain

_TOP_ROWS = 40  # how far down a header is looked for
TITLE_ROWS = 6  # the same, where no numbers show where the data starts
_SAMPLE_CELLS = 40

_Item = TypeVar("_Item")
_ROWS, _COLUMNS = 40, 200  # as much of the table as it takes to tell
_GENES_NAMED_LIKE_KEYS = ("IDS", "Ids")
_FAR = 10  # times the range of the data


class AmbiguousHeaderError(DataError):
    """The first row may be names or a sample."""


def find_start(
    rows: Sequence[list[str]], key_names: Collection[str], header: bool | None, file_name: str
) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row of data.

    The rows are of one width, and none is empty.
    """
    numeric = [is_numeric_column(column) for column in zip(*_lower_rows(rows), strict=True)]
    top = range(min(len(rows), _TOP_ROWS))
    wide = [i for i in top if spans_table(rows[i])] or [0]
    if header is False:
        return None, wide[0]
    if _heads_an_index(rows[wide[0] :], numeric):
        return wide[0], wide[0] + 1
    wide = _below_numeric_titles(rows, wide, numeric)
    first_data = next((i for i in wide if _holds_data(rows[i], numeric)), wide[0])
    above = [i for i in wide if i < first_data and _has_text_over_numbers(rows[i], numeric)]
    keyed = [i for i in wide if i <= first_data] if any(numeric) else wide[:TITLE_ROWS]
    surely = [i for i in keyed if _names_a_key(rows, i, set(key_names) - {"y"})]
    # Below a header, Y is a yes.
    last = min(surely + above, default=len(rows))
    keyed = [i for i in keyed if i in surely or (i <= last and _names_a_key(rows, i, key_names))]
    if keyed or above:
        found = max(reversed(keyed or above), key=lambda i: len(set(rows[i]) - {""}))
        has_units = found + 1 < first_data and _holds_units(rows[found + 1], numeric)
        return found, found + 1 + has_units
    is_header = header or is_numeric_header(rows[first_data:], numeric)
    if is_header is None:
        raise AmbiguousHeaderError(
            f"{file_name} starts with {', '.join(rows[first_data][:4])}…, which may be the "
            "features' names or a sample. Set dataset.header=true or dataset.header=false."
        )
    if is_header:
        return first_data, first_data + 1
    return None, next(i for i in range(first_data + 1) if not _is_title(rows[i], numeric))


def heads_categories(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is a header, in a table of categories such as labels or predictions.

    Categories recur. So a header numbers the columns, or gives each a name of its own that is
    nowhere else in that column. An empty cell, as above a row index, counts for nothing.
    """
    if len(rows) < 2:
        return False
    columns = [cells for cells in zip(*rows, strict=True) if cells[0]]
    names = [cells[0] for cells in columns]
    if any(set(names) == set(_counting(start, len(names))) for start in (0, 1)):
        return True
    return len(set(names)) == len(names) and all(name not in rest for name, *rest in columns)


def _counting(start: int, count: int) -> list[str]:
    return [str(number) for number in range(start, start + count)]


def is_numeric_column(cells: Sequence[str]) -> bool:
    """Whether at least half of the values look like numbers; true if there are none."""
    values = [cell for cell in spread(cells) if not has_no_value(cell)]
    values = values or [cell for cell in cells if not has_no_value(cell)]
    return 2 * sum(map(looks_like_number, values)) >= len(values)


def spread(items: Sequence[_Item]) -> Sequence[_Item]:
    """Enough of the items to judge them all by, evenly spaced."""
    return items[:: 1 + len(items) // _SAMPLE_CELLS]


def _lower_rows(rows: Sequence[list[str]]) -> Sequence[list[str]]:
    """A sample of the rows that are surely data."""
    return spread(rows[min(len(rows) // 2, _TOP_ROWS) :])


def spans_table(cells: list[str]) -> bool:
    """A title fills the first cell or two; a header may leave the first one empty."""
    return len(cells) == 1 or 2 * sum(map(bool, cells[1:])) >= len(cells) - 1


def _heads_an_index(rows: Sequence[list[str]], numeric: list[bool]) -> bool:
    """Whether this is pandas' header above a row index and one column of text."""
    is_index_and_text = len(numeric) == 2 and not numeric[1]
    return is_index_and_text and not rows[0][0] and all(row[0] for row in rows[1:])


def _below_numeric_titles(
    rows: Sequence[list[str]], wide: list[int], numeric: list[bool]
) -> list[int]:
    """Pass over lines such as `Year,2024`, if a fuller row of names follows them."""
    for position, index in enumerate(wide[:TITLE_ROWS]):
        if any(numeric) and all(map(is_text, _in_numeric_columns(rows[index], numeric))):
            is_fuller = all(rows[i].count("") > rows[index].count("") for i in wide[:position])
            return wide[position:] if is_fuller else wide
    return wide


def _in_numeric_columns(cells: list[str], numeric: list[bool]) -> list[str]:
    return [cell for cell, is_numeric in zip(cells, numeric, strict=True) if is_numeric]


def _holds_data(cells: list[str], numeric: list[bool]) -> bool:
    values = _in_numeric_columns(cells, numeric)
    return sum(map(looks_like_number, values)) >= max(1, sum(map(is_text, values)))


def _has_text_over_numbers(cells: list[str], numeric: list[bool]) -> bool:
    return any(map(is_text, _in_numeric_columns(cells, numeric)))


def _is_title(cells: list[str], numeric: list[bool]) -> bool:
    if spans_table(cells) or not is_text(cells[0]):
        return False
    # In a text column, a single word above empty cells is the id of a sample that lacks this view.
    return numeric[0] or " " in cells[0]


def _names_a_key(rows: Sequence[list[str]], index: int, key_names: Collection[str]) -> bool:
    """Whether a cell says `id`, `label` or the like. One that recurs is a class of that name."""
    return any(
        (plain(cell) in key_names or is_id_name(cell) or (column == 0 and is_subject_name(cell)))
        and cell not in _GENES_NAMED_LIKE_KEYS
        and sum(row[column] == cell for row in rows) == 1
        and not (plain(cell) == "y" and any(plain(row[column]) == "n" for row in rows))
        for column, cell in enumerate(rows[index])
        if is_text(cell)
    )


def _holds_units(cells: list[str], numeric: list[bool]) -> bool:
    values = _in_numeric_columns(cells, numeric)
    only_over_numbers = sum(map(bool, values)) == sum(map(bool, cells))
    has_numbers = any(map(looks_like_number, values))
    return only_over_numbers and not has_numbers and sum(map(is_text, values)) > 1


def is_numeric_header(rows: Sequence[list[str]], numeric: list[bool]) -> bool | None:
    """True for a header, False for a sample, and None if the first row could well be either."""
    first, body = rows[0], rows[1 : _ROWS + 1]
    has_corner = not (numeric[0] and looks_like_number(first[0]))
    columns = [j for j in range(has_corner, len(first)) if numeric[j] and first[j]][:_COLUMNS]
    names = [first[j] for j in columns]
    if not body or not names or len(set(names)) < 0.9 * len(names):
        return False
    if first[has_corner:] == _counting(0, len(first) - has_corner):  # as pandas does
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
    if not is_axis_name(name) or not 1 < len(values) == len(set(values)):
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
