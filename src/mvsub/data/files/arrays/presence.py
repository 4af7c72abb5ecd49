"""Which samples have which views, as the field's files record it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mvsub.data.containers import Presence
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.indices import are_permutations
from mvsub.data.files.arrays.variables import (
    Variable,
    as_vector,
    dense,
    holds_only,
    is_matrix,
    is_whole,
)

_PRESENCE_NAMES = frozenset(
    {"ind", "inds", "index", "indices", "idx", "indicator", "indicators", "mask", "masks"}
    | {"present", "presence", "observed", "available", "exist", "fold", "folds"}
)
_CURE = "Name the right one with dataset.presence=…, or set dataset.presence=false."


def is_presence_variable(variable: Variable) -> bool:
    """Whether it has a usual name for presence, and holds no measurements."""
    return variable.key in _PRESENCE_NAMES and all(
        not is_matrix(member) or as_vector(member) is not None or holds_only(member, (0, 1))
        for member in variable.members
    )


def as_mask(value: Any, n_samples: int, n_views: int) -> Presence | None:
    """(n, V) from a 0/1 matrix either way round, or from a cell with a vector per view."""
    if isinstance(value, list):
        columns = [_as_column(member, n_samples) for member in value]
        kept = [column for column in columns if column is not None]
        return np.column_stack(kept) if len(kept) == len(columns) == n_views else None
    if not is_matrix(value) or sorted(value.shape) != sorted((n_samples, n_views)):
        return None
    if not holds_only(value, (0, 1)):
        return None
    return dense(value if value.shape[0] == n_samples else value.T).astype(bool)


def find_presence(
    variables: Sequence[Variable], n_samples: int, n_views: int
) -> tuple[Variable, Presence] | None:
    """The one variable that is a presence mask by both name and shape."""
    masks = [
        (variable, mask)
        for variable in variables
        if (mask := as_mask(variable.value, n_samples, n_views)) is not None
        and not all(map(are_permutations, variable.members))
    ]
    named = [(variable, mask) for variable, mask in masks if is_presence_variable(variable)]
    if masks and not named:
        raise DataError(
            f"{masks[0][0]} may say which views each sample has. If 1 means present, set "
            f"dataset.presence={masks[0][0].name}; to leave it out, dataset.presence=false."
        )
    if any((mask != named[0][1]).any() for _, mask in named):
        names = " and ".join(variable.name for variable, _ in named)
        raise DataError(f"{names} disagree on which views are present. {_CURE}")
    return named[0] if named else None


def _as_column(member: Any, n_samples: int) -> Presence | None:
    """From n zeros and ones, or from the row numbers, counted from 1, of the present samples."""
    vector = as_vector(member)
    if vector is None or not len(vector) or not is_whole(vector):
        return None
    if len(vector) == n_samples and holds_only(vector, (0, 1)):
        return vector.astype(bool)
    if vector.min() < 1 or vector.max() > n_samples or len(np.unique(vector)) < len(vector):
        return None
    return np.isin(np.arange(1, n_samples + 1), vector)
