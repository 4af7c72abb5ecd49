"""Numbers as spreadsheets write them, with either decimal mark."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvsub.data.files.request import DecimalMark

_NO_VALUE = frozenset(
    {"", "nan", "na", "n/a", "null", "none", "?", "#n/a", "#div/0!", "#value!", "#num!", "#ref!"}
    | {"<na>"}
)
_WORDS = {"true": 1.0, "false": 0.0} | {
    sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("inf", "infinity")
}
_NUMBER_LIKE = re.compile(r"[-+−(]?[$€£¥]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?\s?[-)%€]?")
_MARK_AND_GROUPING = {"point": (".", ",' "), "comma": (",", ".' ")}
_GRAMMAR = {
    decimal: re.compile(
        rf"[-+]?(?=[{mark}]?\d)([1-9]\d{{0,2}}([{grouping}]\d{{3}})+|\d*)([{mark}]\d*)?(e[-+]?\d+)?"
    )
    for decimal, (mark, grouping) in _MARK_AND_GROUPING.items()
}
_TO_PYTHON = {
    decimal: str.maketrans(mark, ".", grouping)
    for decimal, (mark, grouping) in _MARK_AND_GROUPING.items()
}


class NotANumberError(ValueError):
    """The cell at `position` is no number, or is one in two ways."""

    def __init__(self, position: tuple[int, int], *, is_ambiguous: bool) -> None:
        super().__init__(position)
        self.position, self.is_ambiguous = position, is_ambiguous


def has_no_value(cell: str) -> bool:
    return cell.casefold() in _NO_VALUE


def is_unknown(cell: str) -> bool:
    """The same among categories, where `none` is one."""
    return has_no_value(cell) and cell.casefold() != "none"


def looks_like_number(cell: str) -> bool:
    """Generous on purpose: a column of `12%` must be refused, not dropped as text."""
    return bool(_NUMBER_LIKE.fullmatch(cell)) or cell.casefold() in _WORDS


def is_text(cell: str) -> bool:
    return not has_no_value(cell) and not looks_like_number(cell)


def parse_numbers(
    cells: NDArray[np.object_], decimal: DecimalMark | None, likely: DecimalMark
) -> tuple[NDArray[np.float64], DecimalMark]:
    """The cells' values, NaN where they have none, and the decimal mark that they use.

    Where every cell fits both marks, as 1.234 does, only the `likely` mark is taken as decimal.
    """
    if (decimal or likely) == "point":
        try:
            return np.where(cells == "", "nan", cells).astype(np.float64), "point"
        except ValueError:
            pass  # some cell needs the slower reading below
    codes, distinct = pd.factorize(cells.ravel())
    codes = codes.reshape(cells.shape)
    texts = [_in_ascii(text) for text in distinct]
    marks: list[DecimalMark] = [decimal] if decimal else ["point", "comma"]
    readings = {mark: [_parse(text, mark) for text in texts] for mark in marks}
    best = min(marks, key=lambda mark: (readings[mark].count(None), mark != likely))
    if None in readings[best]:
        raise NotANumberError(_first(codes, readings[best].index(None)), is_ambiguous=False)
    if all(None not in reading for reading in readings.values()) and not decimal:
        unlikely_mark = "," if likely == "point" else "."
        for code, text in enumerate(texts):
            if unlikely_mark in text:
                raise NotANumberError(_first(codes, code), is_ambiguous=True)
    uses_comma = best == "comma" and any("," in text for text in texts)
    return np.array(readings[best], dtype=np.float64)[codes], "comma" if uses_comma else "point"


def loose_numbers(
    grid: Sequence[Sequence[str]], decimal: DecimalMark | None = None
) -> NDArray[np.float64]:
    """The finite values as they are most likely meant, and NaN for all else; to judge a row by."""
    cells = np.array(grid, dtype=object)
    codes, distinct = pd.factorize(cells.ravel())
    marks: list[DecimalMark] = [decimal] if decimal else ["point", "comma"]
    readings = [[_parse(_in_ascii(text), mark) for text in distinct] for mark in marks]
    values = np.array(min(readings, key=lambda reading: reading.count(None)), dtype=np.float64)
    return np.where(np.isfinite(values), values, np.nan)[codes].reshape(cells.shape)


def _in_ascii(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    return text.casefold()


def _parse(text: str, decimal: DecimalMark) -> float | None:
    if _GRAMMAR[decimal].fullmatch(text):
        return float(text.translate(_TO_PYTHON[decimal]))
    return np.nan if text in _NO_VALUE else _WORDS.get(text)


def _first(codes: NDArray[np.intp], code: int) -> tuple[int, int]:
    row, column = np.argwhere(codes == code)[0]
    return int(row), int(column)
