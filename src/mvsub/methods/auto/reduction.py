"""Reducing a scaled view to its scores on the principal axes that stand above its noise."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.utils import gen_batches

from mvsub.methods.auto.scaling import DenseScaling, TextScaling, fit_scaling
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, Sparse, dense
from mvsub.numerics.products import RowProducts, gram
from mvsub.numerics.scaling import FeatureScaling
from mvsub.numerics.subspaces import leading_eigenpairs, truncated_svd
from mvsub.views.kinds import Kind, reads_as_counts

# Means and some hundred axes are settled by this many samples.
MOST_FITTED = 20_000
_EDGE_MARGIN = 1.1
_LARGEST_GRAM = 2000
# Entries of a sparse view's axes, 32 MB, above which they are kept as sums of its samples.
_LARGEST_AXES = 2**22
# A variance this far below the largest is rounding error.
_NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class Scores:
    """Each view's centred principal scores, with rows of zeros where `present` is false."""

    blocks: list[Array]
    present: Mask

    @property
    def widths(self) -> list[int]:
        return [T.shape[1] for T in self.blocks]

    def take(self, rows: Indices) -> Self:
        return type(self)([T[rows] for T in self.blocks], self.present[rows])


@dataclass(frozen=True)
class Reduction:
    """Maps a view to centred scores whose variances sum to 1.

    With `samples`, the scaled training rows, the axes are samplesᵀ·`axes` and are never formed.
    """

    scaling: TextScaling | DenseScaling
    axes: Array
    offset: Array
    samples: Sparse | None = None

    @classmethod
    def of_nothing(cls) -> "Reduction":
        """The reduction to no scores."""
        return cls(TextScaling(np.empty(0)), np.empty((0, 0)), np.empty(0))

    def apply(self, X: Matrix) -> Array:
        scaled = self.scaling.apply(X)
        if self.samples is None:
            return scaled @ self.axes - self.offset
        products, batches = RowProducts(self.samples), gen_batches(X.shape[0], _LARGEST_GRAM)
        return np.vstack([products(scaled[rows]) @ self.axes for rows in batches]) - self.offset


def fit_reduction(
    X: Matrix,
    rank: int,
    *,
    detect_text: bool,
    denoise: bool,
    kind: Kind | None = None,
    root_skewed: bool = False,
) -> Reduction:
    """Scale X and keep `rank` principal axes. To denoise, take the next variance off theirs."""
    scaling = fit_scaling(X, detect_text and reads_as_counts(X, kind), root_skewed)
    scaled = scaling.apply(X)
    n, d = scaled.shape
    if sparse.issparse(scaled) and n <= _LARGEST_GRAM and d * rank > _LARGEST_AXES:
        return _fit_through_samples(scaling, scaled, rank, denoise)
    variances, axes = principal_axes(scaled, rank + 1)
    truncated = len(variances) > rank
    if truncated and isinstance(scaling, DenseScaling) and _uncorrelated(variances[0], *X.shape):
        # Z-scores leave no axis to prefer, as with PCA scores. The view's own units may.
        scaling = DenseScaling(FeatureScaling(X.mean(axis=0), np.ones(X.shape[1])))
        scaled = scaling.apply(X)
        variances, axes = principal_axes(scaled, rank + 1)
    axes = _weighted(axes, variances, rank, denoise)
    return Reduction(scaling, axes, scaled.mean(axis=0) @ axes)


def _fit_through_samples(
    scaling: TextScaling | DenseScaling, scaled: Sparse, rank: int, denoise: bool
) -> Reduction:
    """With the centred Gram matrix U·Λ·Uᵀ, the axes are Xᵀ·U·Λ^(−½), as U's columns sum to 0."""
    K = gram(scaled)
    means = K.mean(axis=0)
    squares, U = leading_eigenpairs(K - means - means[:, None] + means.mean(), rank + 1)
    varies = squares > _NEGLIGIBLE * np.trace(K)
    squares, U = squares[varies], U[:, varies]
    axes = _weighted(U / np.sqrt(squares), squares / len(K), rank, denoise)
    return Reduction(scaling, axes, means @ axes, scaled)


def signal_axes(X: Array, rank: int) -> Array:
    """Up to `rank` principal axes, scaled so that the scores' variances sum to 1."""
    variances, axes = principal_axes(X, rank)
    return _weighted(axes, variances, rank, denoise=False)


def _weighted(axes: Array, variances: Array, rank: int, denoise: bool) -> Array:
    """The first `rank` axes that carry signal, scaled so that the scores' variances sum to 1."""
    signal = variances[:rank]
    if denoise and len(variances) > rank and variances[rank] < (1 - _NEGLIGIBLE) * variances[0]:
        signal = signal - variances[rank]
    kept = np.flatnonzero(signal > _NEGLIGIBLE * signal.max(initial=0))
    return axes[:, kept] * np.sqrt(signal[kept] / signal[kept].sum() / variances[kept])


def _uncorrelated(largest_variance: float, n: int, d: int) -> bool:
    """Whether z-scores stay near (1 + √(d/n))², which independent features reach by chance."""
    return bool(largest_variance < _EDGE_MARGIN * (1 + np.sqrt(d / n)) ** 2)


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
