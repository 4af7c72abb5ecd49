"""The indexes of pandas objects as ids. pandas is never imported for plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mvsub.numerics.arrays import Indices
from mvsub.views.ids import Matching, check_not_shuffled, find_rows, match_ids
from mvsub.views.names import NOWHERE, are_names, as_names, columns_of, listing
from mvsub.views.rules import DEFAULT_RULES, DataError, Rules
from mvsub.views.vocabulary import (
    SURE,
    is_axis_name,
    is_id_name,
    is_row_index,
    is_subject_name,
    leaning,
    plain,
)

_FEW_ROWS = 2


@dataclass(frozen=True)
class Alignment:
    """How the rows of several DataFrames line up.

    Attributes:
        ids: The samples' pandas Index, or None if no view has one.
        matching: Where each view's rows go, or None if they are in order already.
        is_merged: Whether no view gives the order of the ids, so nothing can go by position.
    """

    ids: Any = None
    matching: Matching | None = None
    is_merged: bool = False


def index_of(values: Any) -> Any:
    """The index of a DataFrame or Series, and None for anything else."""
    return values.index if hasattr(values, "iloc") else None


def with_id_index(X: Any) -> Any:
    """A DataFrame whose first column holds its ids, as `read_csv` leaves it, indexed by those."""
    if not columns_of(X) or X.shape[1] < 2 or X.index.name or not _is_default(X.index):
        return X
    name, first = str(X.columns[0]), X.iloc[:, 0]
    is_counter = bool(name) and is_row_index(name)
    # In a row or two, any column is distinct. The gene IDS has whole numbers too.
    if len(X) > _FEW_ROWS:
        is_named = is_counter or is_id_name(name) or is_subject_name(name)
        holds_ids = is_named and first.dtype.kind in ("O" if plain(name) == "ids" else "Oiu")
    else:
        holds_ids = is_id_name(name) and first.dtype.kind == "O"
    if not (holds_ids and first.is_unique):
        return X
    return X.iloc[:, 1:].set_axis(first).rename_axis(None if is_counter else name)


def align_views(views: Mapping[str, Any], rules: Rules) -> Alignment:
    """Match views, given by their titles, by their indexes."""
    indexes = _real_indexes(views)
    if not indexes:
        return Alignment()
    _check_orientation({title: views[title] for title in indexes})
    first = next(iter(indexes.values()))
    have_one_order = all(index.equals(first) for index in indexes.values())
    are_shortened = rules.id_prefix or rules.id_pattern
    if have_one_order and not are_shortened and (len(indexes) == 1 or first.is_unique):
        return Alignment(first)

    id_lists = {title: index.tolist() for title, index in indexes.items()}
    matching = match_ids(id_lists, rules, _unnamed(indexes))
    ids = _as_index(matching.ids, first)
    if all(np.array_equal(rows, np.arange(len(ids))) for rows in matching.positions):
        return Alignment(ids)
    if unkeyed := [title for title in views if title not in indexes]:
        raise DataError(
            f"There are no ids in {unkeyed[0]}, and the other views list theirs differently, so "
            "its rows cannot be matched. Make it a DataFrame with the ids as its index."
        )
    if any(len(rows) == len(ids) for rows in matching.positions):
        return Alignment(ids, matching)
    if not all(ids[rows].is_monotonic_increasing for rows in matching.positions):
        return Alignment(ids, matching, is_merged=True)
    # Each view is sorted, so the user's arrays are taken to be sorted too.
    in_order = ids.sort_values()
    positions = [in_order.get_indexer(ids[rows]) for rows in matching.positions]
    return Alignment(in_order, Matching(in_order.tolist(), positions))


def rows_for(
    values: Any, ids: Any, name: str, *, is_merged: bool = False, rules: Rules = DEFAULT_RULES
) -> Indices | None:
    """Each sample's row in `values`, or NOWHERE. None if the rows go by position."""
    index = index_of(values)
    if ids is None or (index is not None and index.equals(ids)):
        return None
    if index is None or _is_placeholder(index, [ids]):
        if is_merged:
            raise DataError(
                f"No view has all {len(ids)} samples, so {name} cannot follow their order. Give it "
                "as a pandas object with the samples' ids as its index."
            )
        return None
    if _is_placeholder(ids, [index]) and len(ids) == len(index):
        return None
    pair = {"the data": ids, name: index}
    check_not_shuffled({title: it.tolist() for title, it in pair.items()}, _unnamed(pair), rules)
    rows = find_rows(ids.tolist(), index.tolist(), name, rules)
    lacking = ids[rows == NOWHERE]
    # As many rows, but other ids, suggests an index that was reset or a split in another order.
    if len(lacking) == len(ids) or (len(lacking) and len(index) == len(ids)):
        raise DataError(
            f"{name} has {len(index)} rows, but lacks {len(lacking)} of the {len(ids)} samples' "
            f"ids ({listing(lacking, 3)}). Match it with {name}.reindex(ids), where ids is the "
            f"index of the samples, or pair by position with {name}.to_numpy(). If the views have "
            "a column for each sample, turn them with .T."
        )
    return rows


def in_sample_order(
    values: Any, ids: Any, name: str, *, is_merged: bool = False, rules: Rules = DEFAULT_RULES
) -> Any:
    """`values`, which must cover every sample, in the samples' order."""
    rows = rows_for(values, ids, name, is_merged=is_merged, rules=rules)
    if rows is None:
        return values
    if len(lacking := ids[rows == NOWHERE]):
        raise DataError(f"{name} has no row for the ids {listing(lacking, 3)}. Add them.")
    return values.iloc[rows]


def _real_indexes(views: Mapping[str, Any]) -> dict[str, Any]:
    indexes = {title: X.index for title, X in views.items() if index_of(X) is not None}
    return {
        title: index
        for title, index in indexes.items()
        if not _is_placeholder(index, [indexes[other] for other in indexes if other != title])
    }


def _is_placeholder(index: Any, others: Sequence[Any]) -> bool:
    """Whether it is only pandas' default numbering, beside real ids that have nothing in common."""
    if not others or not _is_default(index):
        return False
    if any(index.equals(other) or index.isin(other.to_flat_index()).any() for other in others):
        return False
    # The same numbers as text are no reason to go by position.
    numbers = set(as_names(index))
    return all(numbers.isdisjoint(as_names(other)) for other in others)


def _is_default(index: Any) -> bool:
    return index.dtype.kind == "i" and np.array_equal(index, np.arange(len(index)))


def _as_index(ids: list[Any], like: Any) -> Any:
    import pandas as pd  # Slow to import, and arrays do without it.

    index = pd.Index(ids)
    return index.set_names(like.names) if index.nlevels == like.nlevels else index


def _unnamed(indexes: Mapping[str, Any]) -> list[str]:
    return [title for title, index in indexes.items() if getattr(index, "names", ()) == [None]]


def _check_orientation(frames: Mapping[str, Any]) -> None:
    """Refuse tables of genes × samples, whose genes would pass for the samples.

    A file would be turned. Here a result has a row for each row of the input, so the user must.
    """
    headers = {title: columns_of(X) or () for title, X in frames.items()}
    shared = set.intersection(*map(set, headers.values()))
    share_columns = len(frames) > 1 and 2 * len(shared) > min(map(len, headers.values()))
    for title, X in frames.items():
        corner, side = str(X.index.name or ""), as_names(X.index)
        if not headers[title] or (is_id_name(corner) and not is_axis_name(corner)):
            continue
        found = leaning(corner, headers[title], side, SURE if are_names(side) else 1)
        if found >= (1 if share_columns and are_names(shared) else SURE):
            raise DataError(
                f"The rows of {title} ({listing(side, 3)}) seem to be features, and its columns "
                f"({listing(headers[title], 3)}) samples. Turn each such view with .T. If the rows "
                "are the samples, say so with .rename_axis('id')."
            )
