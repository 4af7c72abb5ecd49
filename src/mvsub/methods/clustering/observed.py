"""Each view on the samples that have it, for the methods that need no fill. Samples are rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from mvsub.numerics.arrays import Array, Mask, Matrix, dense
from mvsub.numerics.scaling import unit_rows, z_score
from mvsub.views.kinds import Kind, reads_as_counts
from mvsub.views.views import Views

# Below this share of non-zero entries, products with a few columns are faster in sparse form.
_SPARSE_BELOW = 0.1


@dataclass(frozen=True)
class ObservedView:
    """X has one row for each sample that is `present`."""

    X: Matrix
    present: Mask

    @cached_property
    def squared_norm(self) -> float:
        return float(row_norms(self.X, squared=True).sum())

    def padded(self, A: Array) -> Array:
        """The rows of A, which belong to the present samples, with zeros for the absent ones."""
        whole = np.zeros((len(self.present), A.shape[1]))
        whole[self.present] = A
        return whole

    def add_block(self, total: Array, block: Array) -> None:
        """Add a matrix over pairs of present samples to the n×n `total`."""
        rows = np.flatnonzero(self.present)
        for row, values in zip(rows, block, strict=True):  # faster than one two-dimensional index
            total[row][rows] += values


def unit_views(views: Views) -> list[ObservedView]:
    """The views with samples of unit length."""
    return [
        ObservedView(unit_rows(_fastest_form(X[present])), present)
        for X, present in zip(views.matrices, views.present.T, strict=True)
    ]


def standardised_views(views: Views) -> list[ObservedView]:
    """The views with z-scored features. Counts and graphs get samples of unit length instead."""
    return [
        ObservedView(_standardised(X[present], kind), present)
        for X, present, kind in zip(views.matrices, views.present.T, views.kinds, strict=True)
    ]


def _standardised(X: Matrix, kind: Kind) -> Matrix:
    return unit_rows(X) if reads_as_counts(X, kind) else z_score(dense(X))


def _fastest_form(X: Matrix) -> Matrix:
    few = (X != 0).sum() < _SPARSE_BELOW * X.shape[0] * X.shape[1]
    return sparse.csr_array(X) if few else dense(X)
