"""Our variant of IMSL, whose result does not hang on rounding errors."""

from typing import ClassVar

import numpy as np

from mvsub.methods.parameters import Positive, estimator
from mvsub.methods.recognition.imsl import IMSL
from mvsub.methods.recognition.imsl_solver import Problem
from mvsub.numerics.arrays import Array
from mvsub.numerics.subspaces import polar
from mvsub.numerics.whitening import Whitening


@estimator
class StableIMSL(IMSL):
    """IMSL on whitened samples, started from a regression, with a proximal step for P.

    This is our variant, not the paper's algorithm. It draws no random numbers.

    Args:
        ridge: The weight that holds P to its last value, and that of the starting regression.
        damping: The share of the mean variance that whitening adds to each axis's variance.

    The others are those of `IMSL`. `components_` applies to the samples that `whitening_` returns.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import StableIMSL
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = StableIMSL(n_components=5).fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 5), (20,))
    """

    ridge: Positive = 1.0
    damping: Positive = 0.3

    _proximal: ClassVar[bool] = True

    def _start(self, problem: Problem, U: Array) -> Array:
        """polar((XXᵀ + δI)⁻¹XYᵀ), with δ = ridge·‖X‖²/d."""
        squares = problem.sigma**2
        gains = problem.sigma / (squares + self.ridge * np.sum(squares) / problem.n_features)
        return polar(gains[:, None] * (problem.Y @ problem.V).T)

    def _fit_prepare(self, X: Array) -> Array:
        self.whitening_ = Whitening.fit(X, self.damping)
        return self._prepare(X)

    def _prepare(self, X: Array) -> Array:
        return self.whitening_.apply(X)
