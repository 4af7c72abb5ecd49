"""Scaling one view to suit its kind: tf-idf for text, and roots and z-scores for features."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense
from mvsub.numerics.products import stored_columns, take_columns
from mvsub.numerics.scaling import FeatureScaling, feature_scaling, z_score

# A feature with two values is as skewed as its root, up to rounding.
_MARGIN = 1e-6


@dataclass(frozen=True)
class TextScaling:
    """The square root of each count, times its inverse document frequency, in rows of length 1.

    `columns` are the words that occur, if most never do. `idf` then covers only these.
    """

    idf: Array
    columns: Indices | None = None

    @classmethod
    def fit(cls, X: Matrix, *, may_narrow: bool = False) -> "TextScaling":
        words, frequency = stored_columns(X != 0)
        idf = 1 + np.log((1 + X.shape[0]) / (1 + frequency))
        if may_narrow and 0 < 2 * len(words) < X.shape[1]:
            return cls(idf, words)
        everywhere = np.zeros(X.shape[1])
        everywhere[words] = idf
        return cls(everywhere)

    def apply(self, X: Matrix) -> Matrix:
        counts = sparse.csr_array(X) if self.columns is None else take_columns(X, self.columns)
        roots = counts.sign() * abs(counts).sqrt()
        roots.data *= self.idf[roots.indices]
        return normalize(roots, copy=False)


@dataclass(frozen=True)
class DenseScaling:
    """Centred and scaled features, however the view is stored. The `rooted` ones are roots."""

    features: FeatureScaling
    rooted: Mask | None = None

    def apply(self, X: Matrix) -> Matrix:
        return self.features.apply(with_roots(dense(X), self.rooted))


def fit_scaling(X: Matrix, is_text: bool, root_skewed: bool) -> TextScaling | DenseScaling:
    """Z-scores would let a text's rarest words decide."""
    if is_text:
        return TextScaling.fit(X, may_narrow=True)
    rooted = worth_a_root(dense(X)) if root_skewed else None
    return DenseScaling(feature_scaling(with_roots(dense(X), rooted)), rooted)


def worth_a_root(X: Array) -> Mask:
    """The features that are never negative, and whose roots are less skewed than they are."""
    is_evened = _skewness(np.sqrt(np.abs(X))) < _skewness(X) - _MARGIN
    return is_evened & (X.min(axis=0) >= 0)


def with_roots(X: Array, rooted: Mask | None) -> Array:
    """X with signed roots in these columns, since a new sample may be negative."""
    if rooted is None or not rooted.any():
        return X
    return np.where(rooted, np.copysign(np.sqrt(np.abs(X), dtype=np.float64), X), X)


def _skewness(X: Array) -> Array:
    Z = z_score(X)
    return np.abs(np.einsum("ij,ij,ij->j", Z, Z, Z)) / len(Z)
