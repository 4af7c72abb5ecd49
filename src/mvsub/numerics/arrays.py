"""Array types, and the elementary operations on them."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = sparse.csr_array
Matrix: TypeAlias = Array | Sparse

EPS = float(np.finfo(np.float64).eps)
_BLOCK_BYTES = 2**21


def dense(X: Matrix) -> Array:
    """X as a NumPy array, without a copy if it is one."""
    return X if isinstance(X, np.ndarray) else X.toarray()


def max_abs(A: Array) -> float:
    """The largest absolute entry; NaN if there is one."""
    return float(max(A.max(), -A.min()))


def max_row_sum(A: Array) -> float:
    """The largest row sum of absolute values: the matrix ∞-norm."""
    return float((np.abs(A) @ np.ones(A.shape[1], A.dtype)).max())


def row_blocks(A: Array) -> Iterator[slice]:
    """Runs of rows that stay in the processor's cache through several operations."""
    height = max(_BLOCK_BYTES // A[0].nbytes, 1)
    return (slice(top, min(top + height, len(A))) for top in range(0, len(A), height))


def one_hot(labels: Indices, n_classes: int) -> Array:
    """One row per label, with a 1 in its column. The label -1 gives a row of zeros."""
    return (labels[:, None] == np.arange(n_classes)).astype(np.float64)
