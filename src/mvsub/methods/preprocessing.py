"""Transformers that every method of a table shares."""

from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from mvsub.methods.inputs.unpaired import check_same_order, new_samples, training_samples
from mvsub.methods.parameters import Count, check_parameters, estimator
from mvsub.methods.view_transformer import ViewTransformer
from mvsub.methods.views import Views
from mvsub.numerics.arrays import Array
from mvsub.numerics.scaling import FeatureScaling, feature_scaling, unit_rows
from mvsub.numerics.subspaces import truncated_svd


class UnitLength(TransformerMixin, BaseEstimator):
    """Scales each sample to unit length."""

    tasks: ClassVar[tuple[str, ...]] = ("recognition",)

    def fit(self, X: Any, y: Any = None) -> Self:
        check_same_order(X, y)
        training_samples(self, X)
        return self

    def transform(self, X: Any) -> Array:
        return unit_rows(new_samples(self, X))


@estimator
class PrincipalAxes(TransformerMixin, BaseEstimator):
    """Scales each sample to unit length, centres, and keeps the leading principal axes.

    The axes are not rescaled. There are fewer than `n_axes` if the data's rank is lower.
    """

    tasks: ClassVar[tuple[str, ...]] = ("recognition",)

    n_axes: Count = 300

    def fit(self, X: Any, y: Any = None) -> Self:
        check_parameters(type(self), self.get_params())
        check_same_order(X, y)
        X = unit_rows(training_samples(self, X, fewest=2))
        self.mean_ = X.mean(axis=0)
        self.components_ = truncated_svd(X - self.mean_, self.n_axes)[2].T
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        X = unit_rows(new_samples(self, X))
        X -= self.mean_
        return X @ self.components_.T


class ViewScaler(ViewTransformer):
    """Z-scores each feature of paired views over the samples that have the view.

    A sparse view is scaled but not centred, so that it stays sparse. A graph is left as it is.
    """

    def _fit(self, views: Views) -> None:
        self.scalings_ = [
            FeatureScaling(np.zeros(X.shape[1]), np.ones(X.shape[1]))
            if kind == "graph"
            else feature_scaling(X[rows])
            for X, rows, kind in zip(views.matrices, views.present.T, views.kinds, strict=True)
        ]

    def _transform(self, views: Views) -> Views:
        scaled = [it.apply(X) for it, X in zip(self.scalings_, views.matrices, strict=True)]
        # Once centred, counts are no longer mostly zero.
        kinds = tuple(
            "features" if kind == "counts" and isinstance(X, np.ndarray) else kind
            for X, kind in zip(scaled, views.kinds, strict=True)
        )
        return replace(views, matrices=scaled, kinds=kinds)

    def _fitted_widths(self) -> list[int]:
        return [len(scaling.mean) for scaling in self.scalings_]
