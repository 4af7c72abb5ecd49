"""How the names of samples, columns and classes are compared and listed."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mvsub.numerics.arrays import Indices, Mask
from mvsub.views.rules import DataError

NOWHERE = -1

_MARKS = re.compile(r"[\W_]+")
_ID_PADDING = re.compile(r"^x(?=[\d.])|(?<!\d)0+(?=\d)")
_NUMBERED_COLUMN = re.compile(r"column \d+")


def as_names(labels: Iterable[object]) -> tuple[str, ...]:
    """As text, since a table's header reads as text where its first column reads as numbers."""
    return tuple(map(str, labels))


def are_names(ids: Iterable[object]) -> bool:
    """Whether these are more than whole numbers, which may agree with others by chance."""
    return not all(str(each).isdigit() for each in ids)


def lookalike_key(text: str) -> str:
    """The same for spellings that differ in case, width, spacing or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。")


def id_key(text: str) -> str:
    """The same for an id and what programs make of it: 007 and 7, or R's T-1, 2T and T.1, X2T."""
    dotted = _MARKS.sub(".", unicodedata.normalize("NFKC", text).casefold()).rstrip(".")
    return _ID_PADDING.sub("", dotted) or text


def listing(items: Iterable[object], limit: int = 8) -> str:
    """The first few items, for a message."""
    texts = [str(item) for item in items]
    more = f" and {len(texts) - limit} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + more


def columns_of(X: Any) -> tuple[str, ...] | None:
    """The column names of a DataFrame, and None for anything else."""
    return as_names(X.columns) if hasattr(X, "iloc") and X.ndim == 2 else None


def find_column(names: Iterable[object], wanted: str) -> int | None:
    """A column of a sample table: by its name, in any letter case, or without its `modality:`."""
    texts = as_names(names)
    for key in (str, str.casefold, lambda name: name.casefold().rpartition(":")[2]):
        if found := [j for j, name in enumerate(texts) if key(name) == key(wanted)]:
            return found[0]
    return None


def numbered_columns(width: int) -> tuple[str, ...]:
    """Names for columns that have none, which keep their place in the source once some are gone."""
    return tuple(f"column {j + 1}" for j in range(width))


def are_numbered(columns: Sequence[str]) -> bool:
    return all(map(_NUMBERED_COLUMN.fullmatch, columns))


def find_columns(
    fitted: Sequence[str] | None,
    given: Sequence[str] | None,
    title: str,
    optional: Mask | None = None,
) -> Indices | None:
    """Where each fitted column is among the given ones, or None if they go by position.

    Letter case is ignored unless it tells columns apart. Further columns are left out with a
    warning. For a graph, `optional` marks the columns that may be absent, which are NOWHERE.
    """
    if not given or not fitted or _go_by_position(given, fitted):
        return None
    given_keys, fitted_keys = list(given), list(fitted)
    if not set(fitted) <= set(given):
        given_keys = [name.casefold() for name in given]
        fitted_keys = [name.casefold() for name in fitted]
    if given_keys == fitted_keys:
        return None

    position = {key: j for j, key in enumerate(given_keys)}
    columns = np.array([position.get(key, NOWHERE) for key in fitted_keys])
    is_lacking = columns == NOWHERE if optional is None else (columns == NOWHERE) & ~optional
    lacking = [fitted[j] for j in np.flatnonzero(is_lacking).tolist()]
    if lacking and optional is not None:
        raise DataError(
            f"The graph in {title} needs a column for each fitted sample, but it has none for "
            f"{len(lacking)} of them ({listing(lacking, 3)}). Add them."
        )
    if lacking:
        raise DataError(
            f"The model was fitted with columns that {title} lacks here: {listing(lacking)}. "
            f"Give the same columns, in any order; these samples have {listing(given)}."
        )

    needed = set(fitted_keys)
    further = [name for name, key in zip(given, given_keys, strict=True) if key not in needed]
    if len(needed) < len(fitted) or len(given) - len(further) > (columns != NOWHERE).sum():
        raise DataError(
            f"Several columns of {title} share a name, so they cannot be matched to the model's. "
            "Give the same columns in the same order."
        )
    if further and optional is None:
        if not are_names(fitted):
            return None  # Numbers may merely count the columns of a table without a header.
        warnings.warn(
            f"The model does not use these columns of {title}: {listing(further)}.", stacklevel=2
        )
    return columns


def _go_by_position(given: Sequence[str], fitted: Sequence[str]) -> bool:
    """Whether the columns are the same, or one side only counts its columns."""
    if tuple(given) == tuple(fitted):
        return True
    return set(given).isdisjoint(fitted) and (_only_count(given) or _only_count(fitted))


def _only_count(columns: Sequence[str]) -> bool:
    return tuple(columns) == as_names(range(len(columns))) or are_numbered(columns)
