"""The step for one view's projection that LRCS and CLRS share. Samples are columns."""

import numpy as np
from numpy.typing import DTypeLike

from mvsub.numerics.arrays import Array
from mvsub.numerics.solves import inverse_positive, shifted_gram


class ViewRidge:
    """Regressions on one view X, through the smaller of its two Gram matrices."""

    def __init__(self, X: Array, dtype: DTypeLike = np.float64) -> None:
        self._dual = X.shape[1] < X.shape[0]
        self._inverse = inverse_positive(shifted_gram(X.T if self._dual else X)).astype(dtype)
        self.X = X.astype(dtype, copy=False)

    def solve(self, T: Array, anchor: Array) -> tuple[Array, Array]:
        """P = (XXᵀ + I)⁻¹(XTᵀ + anchor), and PᵀX.

        With more features than samples, P = anchor + XWᵀ for W = (T − anchorᵀX)(XᵀX + I)⁻¹, and
        PᵀX = T − W comes free.
        """
        if self._dual:
            W = (T - anchor.T @ self.X) @ self._inverse
            return anchor + self.X @ W.T, T - W
        P = self._inverse @ (self.X @ T.T + anchor)
        return P, P.T @ self.X
