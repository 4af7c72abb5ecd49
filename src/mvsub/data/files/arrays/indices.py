"""Matrices of indices, which could pass for views: permutations, triplets and edge lists."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from scipy import sparse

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


def as_edge_list(value: Any, n_samples: int) -> np.ndarray | None:
    """(n_links, 2) sample numbers, perhaps with a third column of weights, if that is the value."""
    if not isinstance(value, np.ndarray) or value.ndim != 2 or n_samples in value.shape:
        return None
    edges = value if value.shape[0] >= value.shape[1] else value.T
    ends = edges[:, :2]
    if edges.shape[1] not in (2, 3) or not is_whole(ends):
        return None
    return edges if ends.min() >= 0 and ends.max() <= n_samples - (ends.min() == 0) else None


def graph_of(edges: np.ndarray, n_samples: int, usual_start: int) -> sparse.csr_array:
    """An edge list as a matrix. Samples count from `usual_start`, unless a link shows otherwise."""
    _, first = np.unique(edges[:, :2], axis=0, return_index=True)  # a repeated link counts once
    ends = edges[first, :2].astype(np.intp)
    weights = edges[first, 2] if edges.shape[1] == 3 else np.ones(len(first))
    start = 0 if ends.min() == 0 else 1 if ends.max() == n_samples else usual_start
    return sparse.csr_array((weights, tuple(ends.T - start)), shape=(n_samples, n_samples))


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
