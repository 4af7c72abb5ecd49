"""Filling in missing views, for the methods that need complete ones."""

from dataclasses import replace
from typing import Literal

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from mvsub.methods.parameters import estimator
from mvsub.methods.view_transformer import ViewTransformer
from mvsub.numerics.arrays import Array, Matrix
from mvsub.numerics.scaling import feature_scaling
from mvsub.views.views import Views

_SUMMARY_AXES = 50


@estimator
class ViewImputer(ViewTransformer):
    """Fills each missing view with its `mean`, or by ridge `regression` on the sample's others.

    The regression reads each other view through its 50 leading axes, and counts a view that is
    missing too as average. No label is used. Rows that were present are unchanged, and sparse
    views stay sparse. In a graph, a sample gets links to those that have the graph, and its own
    column stays empty.

    Examples:
        Each view has shape (n_samples, n_features), and keeps it. A row of NaN is a missing view.

        >>> import numpy as np
        >>> from mvsub import ViewImputer
        >>> Xs = [np.array([[1.0], [2.0], [3.0]]), np.array([[10.0], [np.nan], [30.0]])]
        >>> ViewImputer().fit_transform(Xs)[1].tolist()
        [[10.0], [20.0], [30.0]]
    """

    strategy: Literal["mean", "regression"] = "mean"

    def _fit(self, views: Views) -> None:
        seen = [X[rows] for X, rows in zip(views.matrices, views.present.T, strict=True)]
        self.means_ = [X.mean(axis=0) for X in seen]
        self.axes_: list[Array] = []
        self.slopes_: list[Array] = []
        self.intercepts_ = list(self.means_)
        if self.strategy == "regression" and len(seen) > 1:
            self.axes_ = [_summary_axes(X) for X in seen]
            for view, (X, rows) in enumerate(zip(seen, views.present.T, strict=True)):
                self._fit_regression(view, self._predictors(views, view)[rows], X)

    def _transform(self, views: Views) -> Views:
        filled = [self._filled(views, view) for view in range(len(views.matrices))]
        return replace(views, matrices=filled, present=np.ones_like(views.present))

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
