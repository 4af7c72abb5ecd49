"""The indexes of pandas objects as ids. pandas is never imported for plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mvsub.numerics.arrays import Indices
from mvsub.views.ids import Matching, find_rows, match_ids
from mvsub.views.names import NOWHERE, are_names, as_names, columns_of, id_key, listing
from mvsub.views.rules import DEFAULT_RULES, DataError, Rules

# What people call the index of a table that has a row for each feature.
_FEATURE_AXES = {"gene", "genes", "symbol", "probe", "feature", "features", "protein", "otu"}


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
    unnamed = [title for title, index in indexes.items() if index.names == [None]]
    matching = match_ids(id_lists, rules, unnamed)
    _warn_of_reset(indexes, rules)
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


def _warn_of_reset(indexes: Mapping[str, Any], rules: Rules) -> None:
    """A shuffled numbering beside a plain one is matched as pandas would match it."""
    counting = [title for title, index in indexes.items() if _is_default(index) and not index.name]
    for title, index in indexes.items():
        is_permuted = counting and len(index) == len(indexes[counting[0]]) and title not in counting
        if is_permuted and not index.name:
            rules.warn(
                f"The index of {counting[0]} only counts its rows, and {title} has those numbers "
                "in another order, by which the rows are matched. If an index was reset, pair by "
                "position with .to_numpy(); if not, name the index, as with .rename_axis('id')."
            )
            return


def _check_orientation(frames: Mapping[str, Any]) -> None:
    """Refuse tables of genes × samples, whose shared genes would pass for the samples."""
    headers = [set(columns_of(X) or ()) for X in frames.values()]
    shared = set.intersection(*headers)
    if len(frames) < 2 or 2 * len(shared) <= min(map(len, headers)) or not are_names(shared):
        return
    for title, X in frames.items():
        if _FEATURE_AXES.intersection(id_key(str(X.index.name)).split(".")):
            raise DataError(
                f"The rows of {title} are called {X.index.name!r}, and the views share their "
                f"columns ({listing(sorted(shared), 3)}), so the samples seem to be columns. Turn "
                "each view with .T. If the rows are the samples, use .rename_axis('id')."
            )
