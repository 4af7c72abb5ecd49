"""One view, scaled to suit its kind and reduced to the axes that stand above its noise."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Array, Matrix, dense
from mvsub.numerics.scaling import FeatureScaling, feature_scaling
from mvsub.numerics.subspaces import truncated_svd

_TEXT_DENSITY = 0.25
_LARGEST_GRAM = 2000
# A variance this far below the largest is rounding error.
_NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class TextScaling:
    """The square root of each count, times its inverse document frequency, in rows of length 1."""

    idf: Array

    def apply(self, X: Matrix) -> Matrix:
        counts = sparse.csr_array(X)
        return normalize(counts.sign() * abs(counts).sqrt() @ sparse.diags_array(self.idf))


@dataclass(frozen=True)
class DenseScaling:
    """Z-scores, however the view is stored."""

    features: FeatureScaling

    def apply(self, X: Matrix) -> Matrix:
        return self.features.apply(dense(X))


def fit_scaling(X: Matrix, detect_text: bool) -> TextScaling | DenseScaling:
    """A view that is mostly zero is text: z-scores would let its rarest words decide."""
    frequency = (X != 0).sum(axis=0)
    if detect_text and frequency.mean() < _TEXT_DENSITY * X.shape[0]:
        idf = 1 + np.log((1 + X.shape[0]) / (1 + frequency))
        return TextScaling(np.where(frequency > 0, idf, 0))
    return DenseScaling(feature_scaling(dense(X)))


@dataclass(frozen=True)
class Reduction:
    """Maps a scaled view to centred scores whose variances sum to 1."""

    axes: Array
    offset: Array

    @classmethod
    def fit(cls, X: Matrix, rank: int, denoise: bool) -> Self:
        """Keep `rank` principal axes. To denoise, take the next axis's variance off each one's."""
        variances, axes = principal_axes(X, rank + 1)
        floor = variances[rank] if denoise and len(variances) > rank else 0
        kept = np.flatnonzero(variances[:rank] - floor > _NEGLIGIBLE * variances.max(initial=0))
        signal = variances[kept] - floor
        axes = axes[:, kept] * np.sqrt(signal / signal.sum() / variances[kept])
        return cls(axes, X.mean(axis=0) @ axes)

    def apply(self, X: Matrix) -> Array:
        return X @ self.axes - self.offset


def principal_axes(X: Matrix, count: int) -> tuple[Array, Array]:
    """Up to `count` largest variances of X, descending, and their axes as columns."""
    if not dense(X.max(axis=0) - X.min(axis=0)).any():
        return np.empty(0), np.empty((X.shape[1], 0))
    n, short = X.shape[0], min(X.shape)
    if short > count and (sparse.issparse(X) or short > _LARGEST_GRAM):
        # Lanczos iteration centres a sparse X implicitly. Its start does not change the result.
        pca = PCA(count, svd_solver="arpack", random_state=0).fit(X)
        return pca.singular_values_**2 / n, pca.components_.T
    _, sigma, axes = truncated_svd(dense(X) - X.mean(axis=0), count)
    return sigma**2 / n, axes
