"""Inner products of rows, at a cost that follows the non-zeros however they are spread."""

import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import Array, Indices, Matrix, Sparse, dense

# A column with the share s of its entries stored costs s² of a full one, but each sparse
# multiplication takes as long as some dozens of dense ones.
_DENSE_ABOVE = 0.1
# Up to this many columns per stored entry, a table over all columns beats sorting or searching.
_TABLE_UP_TO = 50


class RowProducts:
    """Q ↦ QXᵀ as an array, for many blocks Q. The full columns of a sparse X go through BLAS."""

    def __init__(self, X: Matrix) -> None:
        self._parts: list[tuple[Indices | None, Matrix]] = [(None, X.T)]
        if not isinstance(X, np.ndarray):
            columns, sizes = stored_columns(X)
            is_full = sizes > _DENSE_ABOVE * X.shape[0]
            full, thin = columns[is_full], columns[~is_full]
            self._parts = [(thin, take_columns(X, thin).T.tocsr())]
            if full.size:
                self._parts.append((full, take_columns(X, full).toarray().T))

    def __call__(self, Q: Matrix) -> Array:
        first, *others = (_product(Q, columns, factor) for columns, factor in self._parts)
        for other in others:
            first += other
        return first


def gram(X: Matrix) -> Array:
    """XXᵀ as an array."""
    return RowProducts(X)(X)


def stored_columns(X: Sparse) -> tuple[Indices, Indices]:
    """The columns that have stored entries, ascending, and how many each has."""
    X = sparse.csr_array(X)
    if X.shape[1] > _TABLE_UP_TO * X.nnz:
        return np.unique(X.indices, return_counts=True)
    sizes = np.bincount(X.indices)
    return np.flatnonzero(sizes), sizes[sizes > 0]


def take_columns(X: Matrix, columns: Indices) -> Sparse:
    """These ascending columns. Unlike indexing, it needs no memory for a vast empty width."""
    X = sparse.csr_array(X)
    if X.shape[1] <= _TABLE_UP_TO * X.nnz:
        return X[:, columns]
    if not columns.size:
        return sparse.csr_array((X.shape[0], 0))
    places = np.searchsorted(columns, X.indices)
    kept = columns.take(places, mode="clip") == X.indices
    starts = np.concatenate([[0], np.cumsum(kept)])[X.indptr]
    return sparse.csr_array((X.data[kept], places[kept], starts), (X.shape[0], len(columns)))


def _product(Q: Matrix, columns: Indices | None, factor: Matrix) -> Array:
    if columns is None:
        return dense(Q @ factor)
    Q = take_columns(Q, columns)
    return Q.toarray() @ factor if isinstance(factor, np.ndarray) else (Q @ factor).toarray()
