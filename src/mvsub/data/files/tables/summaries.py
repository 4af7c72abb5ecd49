"""Rows that sum up the samples, such as Total, Mean and SD. A name alone never removes a row."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvsub.data.files.contents import FilePart
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.headers import spread
from mvsub.data.files.tables.numbers import is_text, looks_like_number, loose_numbers
from mvsub.views.names import listing
from mvsub.views.vocabulary import plain

_Values = NDArray[np.float64]
_Formula = Callable[..., Any]

_SUMS = "total totals subtotal sum summe gesamt 合计 总计"
_CENTRES = "mean means average averages avg mittelwert moyenne 平均 平均值 均值"
_FORMULAS: dict[str, tuple[_Formula, ...]] = {
    _SUMS: (np.sum,),
    _CENTRES: (np.mean,),
    "median 50% 中位数": (np.median,),
    "sd std stdev stddev stdevs stdevp standarddeviation 标准差": (partial(np.std, ddof=1), np.std),
    "var variance 方差": (partial(np.var, ddof=1), np.var),
    "se sem stderr standarderror": (lambda x: x.std(ddof=1) / len(x) ** 0.5,),
    "min minimum 最小值": (np.min,),
    "max maximum 最大值": (np.max,),
    "range": (np.ptp,),
    "n count": (len,),
    "q1 25%": (partial(np.percentile, q=25),),
    "q3 75%": (partial(np.percentile, q=75),),
    "cv rsd iqr ci 95ci mode": (),  # these have several definitions, and go with the rows above
}
_FORMULAS_OF = {word: formulas for words, formulas in _FORMULAS.items() for word in words.split()}
_UNLIKELY_NAMES = frozenset(f"{_SUMS} {_CENTRES} median".split())
_PADDING = re.compile(r"^(column|grand|overall)|values?$")


@dataclass(frozen=True)
class SummaryRows:
    """Indices of rows.

    Attributes:
        rows: Those that are what their name says, with any named like them directly below.
        doubtful: The last rows, with their names, if they are named like summaries and are none.
        must_be_meant: Whether the doubtful rows are too much like a footer to pass for samples.
    """

    rows: list[int]
    doubtful: dict[int, str]
    must_be_meant: bool


def find_summaries(
    grid: Sequence[Sequence[str]], columns: Sequence[int], request: LoadRequest
) -> SummaryRows:
    """The summaries among the rows, judged by their values in `columns`."""
    named = {i: j for i, cells in enumerate(grid) if (j := _name_column(cells)) is not None}
    words = {i: _word(grid[i][j]) for i, j in named.items()}
    last = list(takewhile(named.__contains__, reversed(range(len(grid)))))
    suspects = {word for i, word in words.items() if i in last or word in _UNLIKELY_NAMES}
    is_sample = np.ones(len(grid), dtype=bool)
    is_sample[list(named)] = False

    def holds(row: int) -> bool:
        # What stands before the name may be a row number.
        given = [j for j in columns if looks_like_number(grid[row][j])]
        judged = spread([j for j in given if j > named[row]] or given)
        X = loose_numbers([[cells[j] for j in judged] for cells in grid], request.decimal)
        groups = _groups(row, is_sample)
        return any(_gives(f, X[rows], X[row]) for rows in groups for f in _FORMULAS_OF[words[row]])

    # A word that recurs is a class, unless each of its rows sums up a group.
    rows_of = {word: [i for i in named if words[i] == word] for word in suspects}
    found = {i for rows in rows_of.values() if all(map(holds, rows)) for i in rows}
    classes = {word for word, rows in rows_of.items() if len(rows) > 1 and rows[0] not in found}
    for row in named:
        if row - 1 in found and words[row] not in classes:
            found.add(row)
    doubtful = [i for i in reversed(last) if i not in found and words[i] not in classes]
    said = {words[i] for i in doubtful}
    is_footer = bool(said & set(_SUMS.split()) or (len(said) > 1 and said & _UNLIKELY_NAMES))
    return SummaryRows(sorted(found), {i: grid[i][named[i]] for i in doubtful}, is_footer)


def report_summaries(
    path: Path | FilePart, unit: str, places: Sequence[int], request: LoadRequest
) -> None:
    if places:
        request.caution(f"{path.name}: skipped as a summary of the rest: {unit} {listing(places)}.")


def ends_with_sum(X: _Values) -> bool:
    """Whether the last row is the others' sum. A few small integers can add up by chance."""
    given = np.isfinite(X[-1])
    rest = X[:-1, given]
    if len(rest) < 2 or np.count_nonzero(rest) < 12 or np.isinf(rest).any():
        return False
    return np.allclose(X[-1, given], np.nansum(rest, axis=0), atol=0)


def _word(cell: str) -> str:
    if cell in _FORMULAS_OF:
        return cell
    return _PADDING.sub("", plain(cell.partition("(")[0]))


def _name_column(cells: Sequence[str]) -> int | None:
    """Where the row calls itself a summary, if its first text does."""
    for j in (*range(min(len(cells), 3)), len(cells) - 1):
        if is_text(cells[j]) or (j == 0 and cells[j].endswith("%")):
            return j if _word(cells[j]) in _FORMULAS_OF else None
    return None


def _groups(row: int, is_sample: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    """What a row may sum up: all the samples, every row above, or the last run of samples."""
    above = np.flatnonzero(is_sample[:row])
    last_run = np.split(above, np.flatnonzero(np.diff(above) > 1) + 1)[-1]
    return [np.flatnonzero(is_sample), np.arange(row), last_run]


def _gives(formula: _Formula, X: _Values, stated: _Values) -> bool:
    """Whether it gives the stated values, but for rounding in them and in the data."""
    columns = [(x[np.isfinite(x)], value) for x, value in zip(X.T, stated, strict=True)]
    pairs = [(formula(x), value) for x, value in columns if len(x) > 1 and np.isfinite(value)]
    if not pairs:
        return False
    computed, shown = np.array(pairs).T
    decimals = next((d for d in range(15) if (shown.round(d) == shown).all()), 15)
    return np.allclose(shown, computed, rtol=1e-2, atol=0.51 * 10.0**-decimals)
