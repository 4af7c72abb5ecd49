"""Transformers that every method of a table shares."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted, validate_data

from mvsub.methods.parameters import Count, check_parameters, estimator
from mvsub.methods.views import check_views, check_widths
from mvsub.numerics.arrays import Array, Matrix
from mvsub.numerics.scaling import feature_scaling
from mvsub.numerics.subspaces import truncated_svd


class UnitLength(TransformerMixin, BaseEstimator):
    """Scales each sample to unit length."""

    tasks: ClassVar[tuple[str, ...]] = ("recognition",)

    def fit(self, X: Any, y: Any = None) -> Self:
        validate_data(self, X)
        return self

    def transform(self, X: Any) -> Array:
        return normalize(validate_data(self, X, dtype=np.float64, reset=False))


@estimator
class PrincipalAxes(TransformerMixin, BaseEstimator):
    """Scales each sample to unit length, centres, and keeps the leading principal axes.

    The axes are not rescaled. There are fewer than `n_axes` if the data's rank is lower.
    """

    tasks: ClassVar[tuple[str, ...]] = ("recognition",)

    n_axes: Count = 300

    def fit(self, X: Any, y: Any = None) -> Self:
        check_parameters(type(self), self.get_params())
        X = normalize(validate_data(self, X, dtype=np.float64, ensure_min_samples=2))
        self.mean_ = X.mean(axis=0)
        self.components_ = truncated_svd(X - self.mean_, self.n_axes)[2].T
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        X = normalize(validate_data(self, X, dtype=np.float64, reset=False))
        X -= self.mean_
        return X @ self.components_.T


class ViewScaler(TransformerMixin, BaseEstimator):
    """Z-scores each feature of paired views over the samples that have the view.

    A sparse view is scaled but not centred, so that it stays sparse.
    """

    tasks: ClassVar[tuple[str, ...]] = ("semi_supervised", "clustering")

    def fit(self, Xs: Any, y: Any = None, present: Any = None) -> Self:
        views = check_views(Xs, present)
        pairs = zip(views.matrices, views.present.T, strict=True)
        self.scalings_ = [feature_scaling(X[rows]) for X, rows in pairs]
        return self

    def transform(self, Xs: Any, present: Any = None) -> list[Matrix]:
        check_is_fitted(self)
        views = check_views(Xs, present)
        check_widths(views, [len(scaling.mean) for scaling in self.scalings_])
        scaled = [it.apply(X) for it, X in zip(self.scalings_, views.matrices, strict=True)]
        for X, rows in zip(scaled, views.present.T, strict=True):
            if isinstance(X, np.ndarray):
                X[~rows] = np.nan
        return scaled

    def fit_transform(self, Xs: Any, y: Any = None, present: Any = None) -> list[Matrix]:
        return self.fit(Xs, present=present).transform(Xs, present)
