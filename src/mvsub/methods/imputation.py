"""Filling in missing views, for the methods that need complete ones."""

from typing import Any, ClassVar, Literal, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted

from mvsub.methods.parameters import check_parameters, estimator
from mvsub.methods.views import Views, check_views, check_widths
from mvsub.numerics.arrays import Array, Matrix
from mvsub.numerics.scaling import feature_scaling

_SUMMARY_AXES = 50


@estimator
class ViewImputer(TransformerMixin, BaseEstimator):
    """Fills each missing view with its `mean`, or by ridge `regression` on the sample's others.

    The regression reads each other view through its 50 leading axes, and counts a view that is
    missing too as average. No label is used.
    """

    tasks: ClassVar[tuple[str, ...]] = ("semi_supervised", "clustering")

    strategy: Literal["mean", "regression"] = "mean"

    def fit(self, Xs: Any, y: Any = None, present: Any = None) -> Self:
        check_parameters(type(self), self.get_params())
        views = check_views(Xs, present)
        if not views.present.any(axis=0).all():
            raise ValueError("A view is missing for every sample. Leave it out.")
        seen = [X[rows] for X, rows in zip(views.matrices, views.present.T, strict=True)]
        self.means_ = [X.mean(axis=0) for X in seen]
        self.axes_: list[Array] = []
        self.slopes_: list[Array] = []
        self.intercepts_ = list(self.means_)
        if self.strategy == "regression" and len(seen) > 1:
            self.axes_ = [_summary_axes(X) for X in seen]
            for view, (X, rows) in enumerate(zip(seen, views.present.T, strict=True)):
                self._fit_regression(view, self._predictors(views, view)[rows], X)
        return self

    def transform(self, Xs: Any, present: Any = None) -> list[Matrix]:
        """Complete views. Rows that were present are unchanged, and sparse views stay sparse."""
        check_is_fitted(self)
        views = check_views(Xs, present)
        check_widths(views, [len(mean) for mean in self.means_])
        return [self._filled(views, view) for view in range(len(views.matrices))]

    def fit_transform(self, Xs: Any, y: Any = None, present: Any = None) -> list[Matrix]:
        return self.fit(Xs, present=present).transform(Xs, present)

    def _fit_regression(self, view: int, predictors: Array, X: Matrix) -> None:
        centre = predictors.mean(axis=0)
        centred = predictors - centre
        gram = centred.T @ centred
        gram += max(np.trace(gram) / len(gram), 1.0) * np.eye(len(gram))
        self.slopes_.append(np.linalg.solve(gram, centred.T @ X))
        self.intercepts_[view] = self.means_[view] - centre @ self.slopes_[view]

    def _predictors(self, views: Views, target: int) -> Array:
        parts = zip(views.matrices, views.present.T, self.means_, self.axes_, strict=True)
        summaries = [(X @ axes - mean @ axes) * rows[:, None] for X, rows, mean, axes in parts]
        return np.hstack(summaries[:target] + summaries[target + 1 :])

    def _filled(self, views: Views, view: int) -> Matrix:
        X, absent = views.matrices[view], np.flatnonzero(~views.present[:, view])
        if not absent.size:
            return X
        rows = np.tile(self.intercepts_[view], (len(absent), 1))
        if self.slopes_:
            rows += self._predictors(views, view)[absent] @ self.slopes_[view]
        placement = sparse.eye_array(views.n_samples, format="csr")[:, absent]
        return X + placement @ (rows if isinstance(X, np.ndarray) else sparse.csr_array(rows))


def _summary_axes(X: Matrix) -> Array:
    """Axes on which the view has a total variance of about 1, whatever its units."""
    factor: Array = np.ones(X.shape[1])
    if isinstance(X, np.ndarray):
        scaling = feature_scaling(X)
        X, factor = scaling.apply(X), scaling.factor
    _, sigma, Vt = randomized_svd(X, min(_SUMMARY_AXES, *X.shape), random_state=0)
    return Vt.T * factor[:, None] * np.sqrt(X.shape[0]) / (np.linalg.norm(sigma) or 1)
