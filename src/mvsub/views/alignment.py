"""Matching rows by their ids and columns by their names. pandas is never imported for arrays."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import compress, islice
from typing import Any

import numpy as np

from mvsub.numerics.arrays import Indices
from mvsub.views.view_list import Naming

NOWHERE = -1


def index_of(values: Any) -> Any:
    """The index of a DataFrame or Series, and None for anything else."""
    return values.index if hasattr(values, "iloc") else None


def columns_of(X: Any) -> tuple[str, ...] | None:
    return as_names(X.columns) if hasattr(X, "iloc") and X.ndim == 2 else None


def as_names(labels: Iterable[object]) -> tuple[str, ...]:
    """As text, since a table's header reads as text where its first column reads as numbers."""
    return tuple(map(str, labels))


def overlap(index: Any, other: Any) -> bool:
    return index.equals(other) or bool(index.to_flat_index().isin(other.to_flat_index()).any())


def gather_ids(indexes: Mapping[str, Any]) -> tuple[Any, bool, list[Indices | None]]:
    """All ids, whether their order is of our making, and each one's row in each view.

    The order is that of the first view that has every id. A row is NOWHERE if the view lacks the
    id. A view's rows are None if they need no moving.
    """
    keyed = _with_ids(indexes)
    if not keyed:
        return None, False, [None] * len(indexes)
    first = next(iter(keyed.values()))
    if len(keyed) > 1:
        for view, index in keyed.items():
            _check_unique(index, f"View {view}")
    if all(index.equals(first) for index in keyed.values()):
        return first, False, [None] * len(indexes)
    _check_pairing(indexes, keyed)
    ids, is_merged = _all_ids(list(keyed.values()))
    rows = [None if index.equals(ids) else index.get_indexer(ids) for index in keyed.values()]
    return ids, is_merged, rows


def rows_for(values: Any, naming: Naming, name: str) -> Indices | None:
    """Each sample's row in `values`, or NOWHERE. None if the rows go by position."""
    ids, index = naming.ids, index_of(values)
    if ids is None or (index is not None and index.equals(ids)):
        return None
    if index is None or _is_placeholder(index, [ids]):
        if naming.is_merged:
            raise ValueError(
                f"No view has all {len(ids)} samples, so {name} cannot follow their order. Give it "
                "as a pandas object with the samples' ids as its index."
            )
        return None
    if _is_placeholder(ids, [index]) and len(ids) == len(index):
        return None
    _check_unique(index, name)
    rows = index.get_indexer(ids)
    lacking = ids[rows == NOWHERE]
    # As many rows, but other ids, suggests an index that was reset or a split in another order.
    if len(lacking) == len(ids) or (len(lacking) and len(index) == len(ids)):
        raise ValueError(
            f"{name} has {len(index)} rows, but lacks {len(lacking)} of the {len(ids)} samples' "
            f"ids ({_listing(lacking)}). Match it with {name}.reindex(ids), where ids is the "
            f"index of the samples, or pair by position with {name}.to_numpy()."
        )
    return rows


def aligned(values: Any, naming: Naming, name: str) -> Any:
    """`values`, which must cover every sample, in the samples' order."""
    rows = rows_for(values, naming, name)
    if rows is None:
        return values
    if len(lacking := naming.ids[rows == NOWHERE]):
        raise ValueError(f"{name} has no row for the ids {_listing(lacking)}. Add them.")
    return values.iloc[rows]


def columns_for(
    given: Sequence[str] | None, fitted: Sequence[str] | None, name: str
) -> Indices | None:
    """Where each fitted column is among the given ones. None if they go by position."""
    if given is None or fitted is None or go_by_position(given, fitted):
        return None
    columns = find(fitted, given, name)
    faults = {
        "lacks the columns": list(compress(fitted, columns == NOWHERE)),
        "has the unknown columns": sorted(set(given).difference(fitted)),
    }
    if found := [f"{fault} {_listing(names)}" for fault, names in faults.items() if names]:
        raise ValueError(
            f"{name} {' and '.join(found)}. Give the columns that the model was fitted on, in any "
            "order."
        )
    return columns


def go_by_position(given: Sequence[str], fitted: Sequence[str]) -> bool:
    """Whether the columns are the same, or one side has only pandas' default numbering."""
    if tuple(given) == tuple(fitted):
        return True
    return set(given).isdisjoint(fitted) and (_is_numbering(given) or _is_numbering(fitted))


def find(wanted: Sequence[str], columns: Sequence[str], name: str) -> Indices:
    """The position of each wanted name among the columns, or NOWHERE."""
    position = {column: at for at, column in enumerate(columns)}
    if len(position) < len(columns):
        repeated = next(column for at, column in enumerate(columns) if position[column] != at)
        raise ValueError(
            f"{name} has several columns called {repeated!r}, so they cannot be matched by name. "
            "Rename them."
        )
    return np.array([position.get(each, NOWHERE) for each in wanted])


def _with_ids(indexes: Mapping[str, Any]) -> dict[str, Any]:
    frames = {view: index for view, index in indexes.items() if index is not None}
    return {
        view: index
        for view, index in frames.items()
        if not _is_placeholder(index, [frames[other] for other in frames if other != view])
    }


def _is_placeholder(index: Any, others: Sequence[Any]) -> bool:
    """Whether it is only pandas' default numbering, beside real ids that have nothing in common."""
    if not others or not _is_default(index) or any(overlap(index, other) for other in others):
        return False
    # The same numbers as text are no reason to go by position.
    numbers = set(as_names(index))
    return all(numbers.isdisjoint(as_names(other)) for other in others)


def _is_default(index: Any, start: int = 0) -> bool:
    return index.dtype.kind == "i" and np.array_equal(index, start + np.arange(len(index)))


def _is_numbering(columns: Sequence[str]) -> bool:
    return tuple(columns) == as_names(range(len(columns)))


def _check_unique(index: Any, name: str) -> None:
    if not index.is_unique:
        repeated = _listing(index[index.duplicated()].unique())
        raise ValueError(
            f"{name} has duplicate ids in its index ({repeated}), so its rows cannot be matched. "
            "Give each row its own id, or pair by position with .to_numpy()."
        )


def _check_pairing(indexes: Mapping[str, Any], keyed: Mapping[str, Any]) -> None:
    if unkeyed := [view for view in indexes if view not in keyed]:
        raise ValueError(
            f"View {unkeyed[0]} has no ids, and the other views list theirs differently, so its "
            "rows cannot be matched. Make it a DataFrame with the ids as its index."
        )
    for view, index in keyed.items():
        if not any(overlap(index, keyed[other]) for other in keyed if other != view):
            raise ValueError(
                f"No id of view {view} ({_listing(index)}) is in another view. Give the views "
                "indexes of the same type and spelling, or pair by position with .to_numpy()."
            )
    if all(_is_default(index) or _is_default(index, start=1) for index in keyed.values()):
        spans = ", ".join(f"{index[0]}–{index[-1]}" for index in keyed.values())
        warnings.warn(
            f"The views are matched by their indexes, which only count their rows ({spans}). If an "
            "index was reset, this pairs the wrong rows: use the samples' ids as the index.",
            stacklevel=2,
        )


def _all_ids(indexes: Sequence[Any]) -> tuple[Any, bool]:
    ids = reduce(lambda seen, index: seen.append(index[~index.isin(seen)]), indexes)
    if complete := [index for index in indexes if len(index) == len(ids)]:
        return complete[0], False
    if all(index.is_monotonic_increasing for index in indexes):
        return ids.sort_values(), False
    return ids, True


def _listing(names: Any, shown: int = 3) -> str:
    return ", ".join(map(repr, islice(names, shown))) + ", …" * (len(names) > shown)
