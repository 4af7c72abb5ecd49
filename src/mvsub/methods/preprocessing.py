"""Transformers that every method of a table shares."""

from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    OneToOneFeatureMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted

from mvsub.methods.parameters import Count, Positive, check_parameters, estimator
from mvsub.methods.view_transformer import ViewTransformer
from mvsub.numerics.arrays import Array, Matrix
from mvsub.numerics.scaling import FeatureScaling, feature_scaling, unit_rows
from mvsub.numerics.subspaces import truncated_svd
from mvsub.views.cells import stored
from mvsub.views.unpaired import check_same_order, new_samples, training_samples
from mvsub.views.views import Views


class UnitLength(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Scales each sample to unit length.

    Examples:
        X has shape (n_samples, n_features), and so has the result.

        >>> from mvsub import UnitLength
        >>> UnitLength().fit_transform([[3.0, 4.0], [0.0, 2.0]]).tolist()
        [[0.6, 0.8], [0.0, 1.0]]
    """

    tasks: ClassVar[tuple[str, ...]] = ("recognition",)

    def fit(self, X: Any, y: Any = None) -> Self:
        check_same_order(X, y)
        training_samples(self, X)
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        return unit_rows(new_samples(self, X))


@estimator
class PrincipalAxes(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Scales each sample to unit length, centres, and keeps the leading principal axes.

    The axes are not rescaled. There are fewer than `n_axes` if the data's rank is lower.

    Examples:
        X of shape (n_samples, n_features) becomes (n_samples, n_axes).

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import PrincipalAxes
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> PrincipalAxes(n_axes=5).fit_transform(X).shape
        (60, 5)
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

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)


class ViewScaler(ViewTransformer):
    """Z-scores each feature of paired views over the samples that have the view.

    A sparse view is scaled but not centred, so that it stays sparse. A graph is left as it is.

    Examples:
        Each view has shape (n_samples, n_features), and keeps it.

        >>> import numpy as np
        >>> from mvsub import ViewScaler
        >>> Xs = [np.array([[1.0], [3.0]]), np.array([[0.0, 10.0], [4.0, 30.0]])]
        >>> [X.round(1).tolist() for X in ViewScaler().fit_transform(Xs)]
        [[[-1.0], [1.0]], [[-1.0, -1.0], [1.0, 1.0]]]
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


@estimator
class LogScaler(ViewTransformer):
    """Takes log(1 + x/offset) of paired views. Zeros stay zeros, and a graph is left as it is.

    Args:
        offset: Values well below it are hardly bent.
        negatives: For a view with negative values, which is often logged already: "refuse" it,
            "skip" it if the fit had any, or take the "signed" logarithm of each value's size.

    Examples:
        Each view has shape (n_samples, n_features), and keeps it.

        >>> import numpy as np
        >>> from mvsub import LogScaler
        >>> counts = np.array([[0.0, 9.0], [99.0, 0.0], [1.0, 1.0]])
        >>> LogScaler().fit_transform([counts])[0].round(1).tolist()
        [[0.0, 2.3], [4.6, 0.0], [0.7, 0.7]]
    """

    offset: Positive = 1.0
    negatives: Literal["refuse", "skip", "signed"] = "refuse"

    def _fit(self, views: Views) -> None:
        self.logged_ = [
            kind != "graph" and not (self.negatives == "skip" and _lowest(X) < 0)
            for X, kind in zip(views.matrices, views.kinds, strict=True)
        ]
        self._check_signs(
            views,
            "If it is logged already, set preprocess.negatives=skip to leave it as it is; or set "
            "preprocess.negatives=signed.",
        )

    def _transform(self, views: Views) -> Views:
        self._check_signs(views, "It had none in the fit. Give it on the fit's scale, unlogged.")
        pairs = zip(views.matrices, self.logged_, strict=True)
        return replace(views, matrices=[self._log(X) if logged else X for X, logged in pairs])

    def _log(self, X: Matrix) -> Matrix:
        values = stored(X := X.copy())
        np.copysign(np.log1p(np.abs(values) / self.offset), values, out=values)
        return X

    def _check_signs(self, views: Views, cure: str) -> None:
        for view, (X, logged) in enumerate(zip(views.matrices, self.logged_, strict=True)):
            if logged and self.negatives != "signed" and _lowest(X) < 0:
                names = views.names
                name = repr(names[view]) if names else f"number {view + 1} of {len(self.logged_)}"
                raise ValueError(
                    f"View {name} has negative "
                    f"values (down to {_lowest(X):.3g}), which have no logarithm. {cure}"
                )


def _lowest(X: Matrix) -> float:
    return float(stored(X).min(initial=0))
