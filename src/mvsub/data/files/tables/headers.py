"""Where a table starts: the header, below any title and above the data."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from mvsub.data.errors import DataError
from mvsub.data.files.names import is_id_name, plain
from mvsub.data.files.tables.numbers import has_no_value, is_text, looks_like_number
from mvsub.data.files.tables.numeric_headers import is_numeric_header

_TOP_ROWS = 40  # how far down a header is looked for
TITLE_ROWS = 6  # the same, where no numbers show where the data starts
_SAMPLE_CELLS = 40

_Item = TypeVar("_Item")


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
        (plain(cell) in key_names or is_id_name(cell))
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
