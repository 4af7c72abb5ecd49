"""Scaling one view to suit its kind: tf-idf for text, and even z-scores for features."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse, special
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense
from mvsub.numerics.products import stored_columns, take_columns
from mvsub.numerics.scaling import FeatureScaling, feature_scaling, z_score

# A feature with two values is as skewed as its root, up to rounding.
_MARGIN = 1e-6
# A few samples of noise must not change how all the others are read.
_STRAY_SHARE = 0.03
# The quantiles by which a feature's shape is judged. Rare groups lie outside them.
_LEVELS = np.linspace(0.02, 0.98, 25)
# A feature with a smaller misfit is a bell already.
_BELL = 0.02
# As shares of the range of those quantiles.
_WIDTHS = (0.3, 0.1, 0.03, 0.01)
_LONGEST_SCALE, _FEWEST_COUNTED = 10, 10
# The standard deviation of the depths' logarithms.
_DEPTH_SPREAD = 0.25
# Less than this share of its misfit may remain, or a feature is left as it is.
_CURE = 0.2
# A valley's step is so many times as long as those in the clumps, which are alike within a factor.
_VALLEY, _ALIKE = 1.5, 10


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
class Tails:
    """Draws in the tails of some features by asinh((x − centre)/width).

    That is linear near the centre and logarithmic far from it, and takes values of any sign.
    """

    columns: Indices
    centres: Array
    widths: Array

    @classmethod
    def fit(cls, X: Array) -> Self:
        """For each feature, the centre and width under which it is most like a Gaussian."""
        Q = _quantiles(X)
        misfits = _misfit(Q)
        columns = np.flatnonzero((misfits > _BELL) & ~_has_valley(Q, len(X)))
        Q, misfits = Q[:, columns], misfits[columns]
        low, middle, high = Q[0], Q[len(Q) // 2], Q[-1]
        options = np.array(
            [(centre, share * (high - low)) for centre in (low, middle, high) for share in _WIDTHS]
        )
        remaining = np.array([_misfit(np.arcsinh((Q - centre) / w)) for centre, w in options])
        centres, widths = options[remaining.argmin(axis=0), :, np.arange(len(columns))].T
        is_cured = remaining.min(axis=0) < _CURE * misfits
        return cls(columns[is_cured], centres[is_cured], widths[is_cured])

    def apply(self, X: Array) -> Array:
        if not self.columns.size:
            return X
        X = X.astype(np.float64)
        X[:, self.columns] = np.arcsinh((X[:, self.columns] - self.centres) / self.widths)
        return X


@dataclass(frozen=True)
class DenseScaling:
    """Centred and scaled features, however the view is stored.

    Attributes:
        features: The last step.
        rooted: The features of which the root is taken.
        tails: What is done to heavy tails after that.
        by_depth: Whether each row is first divided by its depth.
    """

    features: FeatureScaling
    rooted: Mask | None = None
    tails: Tails | None = None
    by_depth: bool = False

    def apply(self, X: Matrix) -> Matrix:
        X = with_roots(per_depth(dense(X)) if self.by_depth else dense(X), self.rooted)
        return self.features.apply(X if self.tails is None else self.tails.apply(X))


def fit_dense_scaling(X: Array, *, scale_depth: bool, root_skewed: bool) -> DenseScaling:
    """Z-scores, after whatever the features need to become like bells."""
    by_depth = scale_depth and varies_in_depth(X)
    X = per_depth(X) if by_depth else X
    if not root_skewed:
        return DenseScaling(feature_scaling(X), by_depth=by_depth)
    rooted = worth_a_root(X)
    X = with_roots(X, rooted)
    tails = Tails.fit(X)
    return DenseScaling(feature_scaling(tails.apply(X)), rooted, tails, by_depth)


def varies_in_depth(X: Array) -> bool:
    """Whether X holds counts, of which some samples simply have more, as in sequencing.

    Ratings on a short scale are no counts. Depths that fall into clumps may be the groups.
    """
    is_counts = X.min() >= 0 and X.max() > _LONGEST_SCALE and np.array_equal(X, np.rint(X))
    if not is_counts or X.shape[1] < _FEWEST_COUNTED:
        return False
    logs = np.log(_depths(X))
    return bool(logs.std() > _DEPTH_SPREAD and _misfit(_quantiles(logs))[0] < 3 * _BELL)


def per_depth(X: Array) -> Array:
    """Each row over its depth."""
    return X / _depths(X)


def _depths(X: Array) -> Array:
    """The squared mean root of each row, which unlike its sum no few large counts decide."""
    sums = np.sqrt(np.abs(X), dtype=np.float64).sum(axis=1, keepdims=True)
    return (np.maximum(sums, 1) / X.shape[1]) ** 2


def _quantiles(X: Array) -> Array:
    return np.sort(X.T, axis=1)[:, (_LEVELS * len(X)).astype(int)].T


def _has_valley(Q: Array, n_samples: int) -> Mask:
    """Which columns of quantiles fall into clumps: a step is far longer than one on either side."""
    steps = np.diff(Q, axis=0)
    before, after = np.minimum.accumulate(steps), np.minimum.accumulate(steps[::-1])[::-1]
    # The logarithm of a step that spans m samples has a standard deviation of 1/√m.
    ratio = _VALLEY * np.exp(2 / np.sqrt(n_samples * (_LEVELS[1] - _LEVELS[0])))
    wider, narrower = np.maximum(before, after), np.minimum(before, after)
    return ((steps > ratio * wider) & (wider < _ALIKE * narrower)).any(axis=0)


def _misfit(Q: Array) -> Array:
    """1 less the correlation of each column of quantiles with a Gaussian's; 0 if it is constant."""
    bell, centred = special.ndtri(_LEVELS), Q - Q.mean(axis=0)
    lengths = np.linalg.norm(bell) * np.linalg.norm(centred, axis=0)
    return 1 - np.divide(bell @ centred, lengths, out=np.ones(Q.shape[1]), where=Q[-1] > Q[0])


def worth_a_root(X: Array) -> Mask:
    """The features that are all but never negative, and whose roots are less skewed."""
    is_evened = _skewness(np.sqrt(np.maximum(X, 0))) < _skewness(np.maximum(X, 0)) - _MARGIN
    return is_evened & (np.mean(X < 0, axis=0) <= _STRAY_SHARE)


def with_roots(X: Array, rooted: Mask | None) -> Array:
    """X with signed roots in these columns, since a new sample may be negative."""
    if rooted is None or not rooted.any():
        return X
    return np.where(rooted, np.copysign(np.sqrt(np.abs(X), dtype=np.float64), X), X)


def _skewness(X: Array) -> Array:
    Z = z_score(X)
    return np.abs(np.einsum("ij,ij,ij->j", Z, Z, Z)) / len(Z)
