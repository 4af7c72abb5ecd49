"""Ridge regressions of one matrix under changing sample weights. Samples are rows.

With A = [X, 1] and B = diag(b), W = (AᵀBA + λI)⁻¹AᵀBF minimises Σ_i b_i‖a_i·W − f_i‖² + λ‖W‖².
Both forms below work in the smaller dimension of X, on coefficients C that determine W.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import linalg

from mvsub.numerics import products
from mvsub.numerics.arrays import EPS, Array, Indices, Matrix, dense


@dataclass(frozen=True)
class TallRidge:
    """For A = UΣVᵀ and W = VΣ⁻¹C.

    Reweighting spreads b over twelve powers of ten. AᵀBA would multiply that by the squared
    condition number of A, and is then singular in floating point; UᵀBU is not.
    """

    X: Array
    U: Array
    sigma: Array
    Vt: Array
    lam: float

    def fit(self, b: Array, F: Array) -> tuple[Array, Array, float]:
        """C, AW and ‖W‖², from (UᵀBU + λΣ⁻²)C = UᵀBF."""
        root = np.sqrt(b)[:, None]
        scaled = self.U * root
        C = _solve_shifted(scaled.T @ scaled, self.lam / self.sigma**2, scaled.T @ (root * F))
        return C, self.U @ C, float(np.sum((C / self.sigma[:, None]) ** 2))

    def weights(self, C: Array) -> Array:
        """W, with the bias as its last row."""
        return self.Vt.T @ (C / self.sigma[:, None])

    def outputs_from(self, rows: Indices, Y: Array) -> Array:
        """Every sample's output for the unweighted fit of these rows to Y, with a free bias."""
        centred = self.X - self.X[rows].mean(axis=0)
        known = centred[rows]
        return centred @ _solve_shifted(known.T @ known, self.lam, known.T @ Y) + Y.mean(axis=0)


@dataclass(frozen=True)
class WideRidge:
    """For K = AAᵀ and W = AᵀC, so that a fit never touches the features."""

    X: Matrix
    K: Array
    lam: float

    def fit(self, b: Array, F: Array) -> tuple[Array, Array, float]:
        """C, AW and ‖W‖², from (K + λB⁻¹)C = F."""
        shift = self.lam / b
        C = _solve_shifted(self.K.copy(), shift, F)
        outputs = F - shift[:, None] * C
        return C, outputs, max(float(np.sum(C * outputs)), 0)

    def weights(self, C: Array) -> Array:
        """W, with the bias as its last row."""
        return np.vstack([self.X.T @ C, C.sum(axis=0)])

    def outputs_from(self, rows: Indices, Y: Array) -> Array:
        """Every sample's output for the unweighted fit of these rows to Y, with a free bias."""
        products = self.K[:, rows] - self.K[:, rows].mean(axis=1, keepdims=True)
        products -= products[rows].mean(axis=0)
        mean = Y.mean(axis=0)
        # Centring leaves rounding errors of the size of K's entries.
        shift = self.lam + len(rows) * EPS * self.K.max()
        return products @ _solve_shifted(products[rows], shift, Y - mean) + mean


Ridge: TypeAlias = TallRidge | WideRidge


def ridge(X: Matrix, lam: float) -> Ridge:
    """The form that suits the shape of X."""
    n, d = X.shape
    if d >= n:
        return WideRidge(X, products.gram(X) + 1, lam)
    X = dense(X)
    U, sigma, Vt = np.linalg.svd(np.hstack([X, np.ones((n, 1))]), full_matrices=False)
    kept = sigma > EPS * sigma[0]
    return TallRidge(X, U[:, kept], sigma[kept], Vt[kept], lam)


def _solve_shifted(gram: Array, shift: Array | float, B: Array) -> Array:
    """(gram + diag(shift))⁻¹B. It overwrites gram."""
    # With duplicate samples and a tiny shift, rounding alone could make the matrix indefinite.
    diagonal = gram.diagonal()
    np.fill_diagonal(gram, diagonal + np.maximum(shift, len(gram) * EPS * diagonal))
    # The transpose is the same matrix in LAPACK's memory order, which spares a copy.
    factor = linalg.cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
    return linalg.cho_solve(factor, B, check_finite=False)
