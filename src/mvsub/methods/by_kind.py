"""Reading each view by its kind, so that counts and graphs suit methods made for features."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA

from mvsub.methods.auto.scaling import DenseScaling, TextScaling
from mvsub.methods.parameters import Count, estimator
from mvsub.methods.view_transformer import ViewTransformer
from mvsub.numerics.arrays import Array, Mask, Matrix, Sparse, dense
from mvsub.numerics.kernels import densify_if_faster
from mvsub.numerics.scaling import (
    FeatureScaling,
    feature_scaling,
    standardise_rows,
    unit_rows,
    z_score,
)
from mvsub.numerics.subspaces import principal_coordinates
from mvsub.views.kinds import Kind, is_mostly_zero, reads_as_counts
from mvsub.views.views import Views


@dataclass(frozen=True)
class WeightsReading:
    """Counts that are not whole numbers have been weighted already, and only get unit length."""

    def apply(self, X: Matrix) -> Sparse:
        return unit_rows(sparse.csr_array(X))


@dataclass(frozen=True)
class GraphReading:
    """Where two steps along the links lead. Linked samples rarely share a direct neighbour.

    With S = Δ^(−½)·(A + I)·Δ^(−½), a fitted sample becomes its row of S², at unit length.
    """

    links: Sparse

    def apply(self, X: Matrix) -> Sparse:
        first = sparse.csr_array(X)
        loops = sparse.eye_array(first.shape[1], format="csr")
        if first.shape == self.links.shape and not (first != self.links).nnz:
            first = first + loops  # a new sample has no column of its own
        scale = sparse.diags_array((abs(self.links).sum(axis=1) + 1) ** -0.5, format="csr")
        return unit_rows(first @ (scale**2 @ (self.links + loops) @ scale))


SparseReading: TypeAlias = TextScaling | WeightsReading | GraphReading


@dataclass(frozen=True)
class AxesReading:
    """Another reading on its leading principal axes, at unit length: latent semantic analysis.

    Among sparse rows, a few near-copies are each other's only neighbours, and a graph cut takes
    them for a cluster. The leading axes keep only what many samples share.
    """

    first: SparseReading
    mean: Array
    axes: Array

    @classmethod
    def fit(cls, first: SparseReading, X: Matrix, present: Mask, n_axes: int) -> "AxesReading":
        rows = _mark_empty_rows(first.apply(X))[present]
        if n_axes < min(rows.shape) and (rows[1:] != rows[:-1]).nnz:
            axes = PCA(n_axes, svd_solver="arpack", random_state=0).fit(rows).components_.T
        else:  # ARPACK needs more rows and columns than axes, and rows that differ
            axes = principal_coordinates(dense(rows), n_axes)[1]
        return cls(first, rows.mean(axis=0), axes)

    def apply(self, X: Matrix) -> Array:
        rows = _mark_empty_rows(self.first.apply(X))
        return unit_rows(rows @ self.axes - self.mean @ self.axes)


Reading: TypeAlias = SparseReading | AxesReading | DenseScaling


@estimator
class ByKind(ViewTransformer):
    """Gives counts term weighting, reads a sparse graph as features, and may scale the rest.

    Counts and sparse graphs come out as counts with rows of unit length. Their last column is new,
    and marks the empty rows: at the origin, those would be everyone's nearest neighbours. A dense
    kernel's rows count as features. No label is used, and only samples that have a view shape it.

    Args:
        features: "keep" leaves features as they are. "zscore" z-scores them, and scales the view
            to a mean squared length of 1, so that every view weighs the same.
        n_axes: If given, counts and sparse graphs come out as this many features instead: their
            leading principal axes, at unit length. That suits methods that cut a graph.

    Examples:
        >>> rng = np.random.default_rng(0)
        >>> words = sparse.csr_array(rng.poisson(0.2, size=(40, 300)))
        >>> [X.shape for X in ByKind().fit_transform([words, rng.normal(size=(40, 5))])]
        [(40, 301), (40, 5)]
        >>> [X.shape for X in ByKind(n_axes=16).fit_transform([words])]
        [(40, 16)]
    """

    features: Literal["keep", "zscore"] = "keep"
    n_axes: Count | None = None

    def _fit(self, views: Views) -> None:
        parts = zip(views.matrices, views.present.T, views.kinds, strict=True)
        self.readings_ = [self._reading(*part) for part in parts]

    def _reading(self, X: Matrix, present: Mask, kind: Kind) -> Reading | None:
        if reading := _sparse_reading(X, present, kind):
            return AxesReading.fit(reading, X, present, self.n_axes) if self.n_axes else reading
        if self.features == "keep":
            return None
        scaling = feature_scaling(dense(X[present]))
        n_varying = int(np.count_nonzero(scaling.factor)) or 1
        return DenseScaling(FeatureScaling(scaling.mean, scaling.factor / np.sqrt(n_varying)))

    def _transform(self, views: Views) -> Views:
        matrices, kinds = list(views.matrices), list(views.kinds)
        for v, (reading, X) in enumerate(zip(self.readings_, views.matrices, strict=True)):
            if isinstance(reading, DenseScaling | AxesReading):
                matrices[v], kinds[v] = reading.apply(X), "features"
            elif reading is not None:
                rows = _mark_empty_rows(reading.apply(X))
                # Only a dense view can pass on its missing rows as NaN.
                matrices[v], kinds[v] = rows if sparse.issparse(X) else dense(rows), "counts"
        return replace(views, matrices=matrices, kinds=tuple(kinds))


def _sparse_reading(X: Matrix, present: Mask, kind: Kind) -> SparseReading | None:
    if kind == "counts":
        values = X.data if sparse.issparse(X) else X
        is_weighted = np.any(values != np.rint(values))
        return WeightsReading() if is_weighted else TextScaling.fit(X[present])
    if kind == "graph" and is_mostly_zero(X[np.ix_(present, present)]):
        return GraphReading(sparse.csr_array(X, copy=True))
    return None


def _mark_empty_rows(X: Matrix) -> Sparse:
    empty = (X != 0).sum(axis=1) == 0
    return sparse.hstack([X, sparse.csr_array(empty[:, None])], format="csr")


def standardised(views: Views) -> list[Matrix]:
    """A method's own z-scoring, which spares counts: their rarest words would decide."""
    return _scaled(views, z_score, lambda width: 1)


def standardised_samples(views: Views) -> list[Matrix]:
    """Each sample z-scored across its features. Counts get the same length, and stay sparse."""
    return _scaled(views, standardise_rows, lambda width: np.sqrt(max(width - 1, 1)))


def _scaled(
    views: Views, scale_features: Callable[[Array], Matrix], length: Callable[[int], float]
) -> list[Matrix]:
    return [
        length(X.shape[1]) * unit_rows(densify_if_faster(X))
        if reads_as_counts(X, kind)
        else scale_features(dense(X))
        for X, kind in zip(views.matrices, views.kinds, strict=True)
    ]
