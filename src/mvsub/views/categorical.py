"""The columns of text and categories in a DataFrame, as indicators."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from mvsub.views.alignment import as_names, columns_of
from mvsub.views.categories import are_categories, indicators

# "onehot" for every column of text or of pandas' categories, or else the columns by name.
Categorical: TypeAlias = Literal["onehot"] | Sequence[Any] | None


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
        cells = ["" if gap else _level(it) for it, gap in zip(column, column.isna(), strict=True)]
        if _is_automatic(categorical) and not are_categories(cells):
            raise ValueError(
                f"Column {names[j]!r} of view {title} has {len(set(cells))} different values, as "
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


def _level(value: object) -> str:
    """pandas makes floats of whole numbers wherever a column has a gap."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
