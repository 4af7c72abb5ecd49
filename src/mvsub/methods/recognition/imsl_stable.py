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

    Parameters
    ----------
    ridge : the weight that holds P to its last value, and that of the starting regression.
    damping : the share of the mean variance that whitening adds to each axis's variance.

    The others are those of `IMSL`. `components_` applies to the samples that `whitening_` returns.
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
