"""Categories as numbers, alike for files and DataFrames: `sex` becomes `sex=F`, `sex=M`."""

import warnings
from collections.abc import Collection, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mvsub.views.names import as_names, columns_of, lookalike_key
from mvsub.views.rules import DataError

# "onehot" for every column of text or of pandas' categories, or else the columns by name.
Categorical: TypeAlias = Literal["onehot"] | Sequence[Any] | None

_ALWAYS_FEW = 10


def are_categories(cells: Sequence[str]) -> bool:
    """Whether the values recur, as names, dates and remarks do not."""
    return len(set(cells) - {""}) <= max(_ALWAYS_FEW, len(cells) / 2)


def indicators(column: str, cells: Sequence[str]) -> tuple[NDArray[np.float64], list[str]]:
    """A named column of 0 and 1 for each level. An empty cell is NaN in all of them."""
    levels = sorted(set(cells) - {""}) or [""]
    given = np.array(cells, dtype=object)[:, None]
    X = np.where(given == "", np.nan, given == np.array(levels, dtype=object))
    return X, [f"{column}={level}" for level in levels]


def text_columns(X: Any) -> list[str]:
    """The columns of a DataFrame that do not convert to numbers."""
    names = columns_of(X)
    if names is None:
        return []
    suspects = (j for j, dtype in enumerate(X.dtypes) if dtype.kind not in "biufc")
    return [names[j] for j in suspects if not _holds_numbers(X.iloc[:, j])]


def encoded(X: Any, categorical: Categorical, title: str) -> tuple[Any, tuple[str, ...]]:
    """The view with indicators in place of the chosen columns, and the names of those."""
    names = columns_of(X)
    if names is None or not (chosen := _chosen(X, names, categorical)):
        return X, ()
    import pandas as pd  # Slow to import, and arrays do without it.

    parts = [X.iloc[:, [j for j in range(len(names)) if j not in chosen]]]
    for j in chosen:
        column = X.iloc[:, j]
        cells = [
            "" if gap else level_name(it) for it, gap in zip(column, column.isna(), strict=True)
        ]
        if _is_automatic(categorical) and not are_categories(cells):
            raise DataError(
                f"Column {names[j]!r} of {title} has {len(set(cells))} different values, as "
                "ids or remarks have. Drop it or make it the index; to encode it all the same, "
                "list the columns as categorical=[…]."
            )
        values, levels = indicators(names[j], cells)
        parts.append(pd.DataFrame(values, index=X.index, columns=levels))
    return pd.concat(parts, axis=1), tuple(names[j] for j in chosen)


def listed_columns(categorical: Categorical) -> tuple[str, ...]:
    if categorical is None or _is_automatic(categorical):
        return ()
    return as_names([categorical] if isinstance(categorical, str) else categorical)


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


def _is_automatic(categorical: Categorical) -> bool:
    return isinstance(categorical, str) and categorical == "onehot"


def _chosen(X: Any, names: Sequence[str], categorical: Categorical) -> list[int]:
    if _is_automatic(categorical):
        texts, dtypes = set(text_columns(X)), list(X.dtypes)
        return [j for j, name in enumerate(names) if name in texts or dtypes[j] == "category"]
    # A model from a file knows its columns in lower case.
    listed = listed_columns(categorical)
    folded = {name.casefold() for name in listed if name not in names}
    return [j for j, name in enumerate(names) if name in listed or name.casefold() in folded]


def _holds_numbers(column: Any) -> bool:
    try:
        column.dropna().astype(float)
    except (ValueError, TypeError):
        return False
    return True


def level_name(value: object) -> str:
    """pandas makes floats of whole numbers wherever a column has a gap."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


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
