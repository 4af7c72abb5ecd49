"""Matrices that could pass for views and are something else."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from mvsub.data.files.arrays.variables import is_whole

_TOO_SMALL_TO_TELL = 4


def are_permutations(value: Any) -> bool:
    """Whether every row, or every column, is an ordering of 1…n or 0…n−1."""
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "iuf" or value.ndim > 2:
        return False
    rows = np.atleast_2d(value)
    return value.size > 0 and (_rows_are_permutations(rows) or _rows_are_permutations(rows.T))


def are_triplets(matrices: Sequence[Any], label_counts: Collection[int]) -> bool:
    """Whether the matrices list (row, column, value) entries instead of samples."""
    if not all(_starts_with_indices(X) for X in matrices):
        return False
    lengths = {len(X) for X in matrices}
    if len(lengths) > 1:
        return True
    if label_counts:
        return lengths.isdisjoint({*label_counts}) and 3 not in label_counts
    return all(_indexes_a_grid(X[:, :2]) for X in matrices)


def _rows_are_permutations(rows: np.ndarray) -> bool:
    n, start = rows.shape[1], rows[0].min()
    if n <= _TOO_SMALL_TO_TELL or start not in (0, 1):
        return False
    expected = np.arange(n) + int(start)
    return all(np.array_equal(np.sort(row), expected) for row in rows)


def _starts_with_indices(X: Any) -> bool:
    if not isinstance(X, np.ndarray) or X.shape[1:] != (3,) or len(X) < 10:
        return False
    return is_whole(X[:, :2]) and bool(X[:, :2].min() >= 0)


def _indexes_a_grid(pairs: np.ndarray) -> bool:
    """Whether no pair repeats although each index does."""
    repeats = all(2 * len(np.unique(indices)) <= len(pairs) for indices in pairs.T)
    return repeats and len(np.unique(pairs, axis=0)) == len(pairs)
