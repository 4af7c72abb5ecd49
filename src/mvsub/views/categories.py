"""Categories as numbers, alike for files and DataFrames: `sex` becomes `sex=F`, `sex=M`."""

import unicodedata
import warnings
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ALWAYS_FEW = 10


def lookalike_key(text: str) -> str:
    """The same for spellings that differ in case, width, spacing or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。")


def are_categories(cells: Sequence[str]) -> bool:
    """Whether the values recur, as names, dates and remarks do not."""
    return len(set(cells) - {""}) <= max(_ALWAYS_FEW, len(cells) / 2)


def indicators(column: str, cells: Sequence[str]) -> tuple[NDArray[np.float64], list[str]]:
    """A named column of 0 and 1 for each level. An empty cell is NaN in all of them."""
    levels = sorted(set(cells) - {""}) or [""]
    given = np.array(cells, dtype=object)[:, None]
    X = np.where(given == "", np.nan, given == np.array(levels, dtype=object))
    return X, [f"{column}={level}" for level in levels]


def with_fitted_levels(
    X: Any, names: Sequence[str], fitted: Sequence[str], categorical: Collection[str], title: str
) -> tuple[Any, Sequence[str]]:
    """New samples with the fit's indicators in place of their own, and the columns' names.

    A level that the fit never saw is 0 in all of them.
    """
    if not categorical or tuple(names) == tuple(fitted):
        return X, names
    own, wanted = _levels(names, categorical), _levels(fitted, categorical)
    shared = [column for column in wanted if column in own]
    replaced = {j for column in shared for j in own[column].values()}
    kept = [j for j in range(len(names)) if j not in replaced]
    blocks = [
        _recoded(X[:, list(own[c].values())], list(own[c]), list(wanted[c]), f"{title}, column {c}")
        for c in shared
    ]
    recoded = [fitted[j] for column in shared for j in wanted[column].values()]
    return np.hstack([X[:, kept], *blocks]), [*(names[j] for j in kept), *recoded]


def _levels(names: Sequence[str], categorical: Collection[str]) -> dict[str, dict[str, int]]:
    """For each categorical column, the position of each of its levels among the names."""
    found: dict[str, dict[str, int]] = {}
    for j, name in enumerate(names):
        starts = [(name[:end], name[end + 1 :]) for end, char in enumerate(name) if char == "="]
        for start, level in reversed(starts):
            alike = [column for column in categorical if column.casefold() == start.casefold()]
            if alike:
                found.setdefault(start if start in alike else alike[0], {})[level] = j
                break
    return found


def _recoded(X: NDArray[Any], own: list[str], wanted: list[str], title: str) -> NDArray[Any]:
    position = {lookalike_key(level): j for j, level in enumerate(wanted)}
    position |= {level: j for j, level in enumerate(wanted)}
    recoding, unseen = np.zeros((len(own), len(wanted))), []
    for i, level in enumerate(own):
        if (j := position.get(level, position.get(lookalike_key(level)))) is not None:
            recoding[i, j] = 1
        elif (X[:, i] == 1).any():
            unseen.append(repr(level))
    if unseen:
        warnings.warn(
            f"The fit never saw {', '.join(unseen[:8])} ({title}). Such a value counts as none of "
            "the fit's categories.",
            stacklevel=2,
        )
    return np.where(np.isnan(X).any(axis=1, keepdims=True), np.nan, np.nan_to_num(X) @ recoding)
