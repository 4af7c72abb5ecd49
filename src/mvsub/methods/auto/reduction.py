"""Reducing a scaled view to its scores on the principal axes that stand above its noise."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms

from mvsub.methods.auto.cells import Fences
from mvsub.methods.auto.scaling import DenseScaling, TextScaling, fit_dense_scaling
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, Sparse, dense
from mvsub.numerics.products import RowProducts, gram
from mvsub.numerics.scaling import FeatureScaling
from mvsub.numerics.subspaces import leading_eigenpairs, truncated_svd

# Means and some hundred axes are settled by this many samples.
MOST_FITTED = 20_000
_LARGEST_RANK = 200
_EDGE_MARGIN = 1.1
_LARGEST_GRAM = 2000
# Entries of a sparse view's axes, 32 MB, above which they are kept as sums of its samples.
_LARGEST_AXES = 2**22
# A variance this far below the largest is rounding error.
_NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class Scores:
    """Each view's centred principal scores, with rows of zeros where `present` is false.

    Attributes:
        residuals: (n_samples, n_views); the squared length of what the scores leave out.
    """

    blocks: list[Array]
    present: Mask
    residuals: Array

    @property
    def widths(self) -> list[int]:
        return [T.shape[1] for T in self.blocks]

    def take(self, rows: Indices) -> Self:
        return type(self)([T[rows] for T in self.blocks], self.present[rows], self.residuals[rows])

    def without(self, absent: Mask) -> Self:
        """The scores with the rows `absent[:, v]` of each view v missing."""
        blocks = [T * ~rows[:, None] for T, rows in zip(self.blocks, absent.T, strict=True)]
        return type(self)(blocks, self.present & ~absent, self.residuals * ~absent)


@dataclass(frozen=True)
class Recipe:
    """The number of groups sought, and the switches that `AutoPaired` describes."""

    n_groups: int
    distrust: bool = True
    detect_text: bool = True
    scale_depth: bool = True
    root_skewed: bool = True
    denoise: bool = True
    smooth_graphs: bool = True
    weigh_views: bool = True
    fill_views: bool = True

    @property
    def rank(self) -> int:
        """How many axes a view keeps."""
        return min(4 * self.n_groups + 6, _LARGEST_RANK)


@dataclass(frozen=True)
class Reduction:
    """Maps a view to centred scores whose variances sum to 1.

    Attributes:
        samples: The scaled training rows, if the axes are samplesᵀ·`axes` and are never formed.
        fences: They replace wild cells before the scaling.
        mean: Of the scaled rows.
        unit: The squared distance from that mean which counts as 1 in the scores.
    """

    scaling: TextScaling | DenseScaling
    axes: Array
    offset: Array
    samples: Sparse | None = None
    fences: Fences | None = None
    mean: Array | None = None
    unit: float = 1.0

    @classmethod
    def of_nothing(cls) -> "Reduction":
        """The reduction to no scores."""
        return cls(TextScaling(np.empty(0)), np.empty((0, 0)), np.empty(0))

    def scaled(self, X: Matrix) -> Matrix:
        return self.scaling.apply(X if self.fences is None else self.fences.apply(X))

    def apply(self, X: Matrix) -> tuple[Array, Array]:
        """The scores, and each sample's squared length that they leave out."""
        scaled = self.scaled(X)
        if self.samples is None:
            T = scaled @ self.axes - self.offset
        else:
            products, batches = RowProducts(self.samples), gen_batches(X.shape[0], _LARGEST_GRAM)
            T = np.vstack([products(scaled[rows]) @ self.axes for rows in batches]) - self.offset
        if self.mean is None:
            return T, np.zeros(len(T))
        squares = row_norms(scaled, squared=True) - 2 * (scaled @ self.mean) + self.mean @ self.mean
        return T, np.maximum(squares / self.unit - np.vecdot(T, T), 0)


def fit_reduction(X: Matrix, recipe: Recipe, *, is_text: bool) -> Reduction:
    """Scale X and keep its leading axes. To denoise, take the next variance off theirs."""
    scaling: TextScaling | DenseScaling
    if is_text:  # Z-scores would let its rarest words decide.
        scaling = TextScaling.fit(X, may_narrow=True)
    else:
        X = dense(X)
        scaling = fit_dense_scaling(
            X, scale_depth=recipe.scale_depth, root_skewed=recipe.root_skewed
        )
    scaled, rank = scaling.apply(X), recipe.rank
    n, d = scaled.shape
    if is_text and n <= _LARGEST_GRAM and d * rank > _LARGEST_AXES:
        return fit_through_samples(scaling, scaled, recipe)
    variances, axes = principal_axes(scaled, rank + 1)
    if not is_text and len(variances) > rank and _uncorrelated(variances[0], n, d):
        # Z-scores leave no axis to prefer, as with PCA scores. The view's own units may.
        scaling = DenseScaling(FeatureScaling(X.mean(axis=0), np.ones(d)))
        scaled = scaling.apply(X)
        variances, axes = principal_axes(scaled, rank + 1)
    axes, unit = _weighted(axes, variances, rank, recipe.denoise)
    mean = scaled.mean(axis=0)
    return Reduction(scaling, axes, mean @ axes, mean=mean, unit=unit)


def fit_through_samples(
    scaling: TextScaling | DenseScaling, scaled: Sparse, recipe: Recipe
) -> Reduction:
    """With the centred Gram matrix U·Λ·Uᵀ, the axes are Xᵀ·U·Λ^(−½), as U's columns sum to 0."""
    K = gram(scaled)
    means = K.mean(axis=0)
    squares, U = leading_eigenpairs(K - means - means[:, None] + means.mean(), recipe.rank + 1)
    varies = squares > _NEGLIGIBLE * np.trace(K)
    squares, U = squares[varies], U[:, varies]
    axes, unit = _weighted(U / np.sqrt(squares), squares / len(K), recipe.rank, recipe.denoise)
    return Reduction(scaling, axes, means @ axes, scaled, mean=scaled.mean(axis=0), unit=unit)


def signal_axes(X: Array, rank: int) -> Array:
    """Up to `rank` principal axes, scaled so that the scores' variances sum to 1."""
    variances, axes = principal_axes(X, rank)
    return _weighted(axes, variances, rank, denoise=False)[0]


def _weighted(axes: Array, variances: Array, rank: int, denoise: bool) -> tuple[Array, float]:
    """The first `rank` axes that carry signal, scaled by its total variance, and that variance."""
    signal = variances[:rank]
    if denoise and len(variances) > rank and variances[rank] < (1 - _NEGLIGIBLE) * variances[0]:
        signal = signal - variances[rank]
    kept = np.flatnonzero(signal > _NEGLIGIBLE * signal.max(initial=0))
    total = float(signal[kept].sum()) or 1.0
    return axes[:, kept] * np.sqrt(signal[kept] / total / variances[kept]), total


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
