"""Scaling of a view's features or samples. Samples are rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms
from sklearn.utils.sparsefuncs import mean_variance_axis

from mvsub.numerics.arrays import Array, Matrix

# A deviation this far below the mean is rounding error, and scaling would blow it up.
_CONSTANT = 1e-11


@dataclass(frozen=True)
class FeatureScaling:
    """Each feature's mean and reciprocal standard deviation; the latter is 0 if it is constant."""

    mean: Array
    factor: Array

    def apply(self, X: Matrix, *, centre: bool = True) -> Matrix:
        """The z-scores of X. A sparse X is never centred, which leaves distances the same."""
        if not isinstance(X, np.ndarray):
            return X @ sparse.diags_array(self.factor, format="csr")
        scores = X - self.mean if centre else X.copy()
        scores *= self.factor
        return scores


def feature_scaling(X: Matrix) -> FeatureScaling:
    """The scaling that gives every feature of X mean 0 and variance 1."""
    if isinstance(X, np.ndarray):
        mean = X.mean(axis=0)
        centred = X - mean
        variance = np.einsum("ij,ij->j", centred, centred) / len(X)
    else:
        mean, variance = mean_variance_axis(X, axis=0)
    return FeatureScaling(mean, _reciprocal_deviation(mean, variance))


def z_score(X: Matrix) -> Matrix:
    """X with features of variance 1, centred if it is dense. Constant features become 0."""
    return feature_scaling(X).apply(X)


def unit_rows(X: Matrix) -> Matrix:
    """Rows of length 1, or of zeros. Unlike `normalize`, it scales dense rows below 1e-15 too."""
    if not isinstance(X, np.ndarray):
        return normalize(X)
    lengths = row_norms(X)
    return X / np.where(lengths > 0, lengths, 1)[:, None]


def standardise_rows(X: Array) -> Array:
    """Each sample minus its own mean, over its own deviation (divisor d − 1); 0 if constant."""
    mean = X.mean(axis=1)
    centred = X - mean[:, None]
    variance = np.einsum("ij,ij->i", centred, centred) / max(X.shape[1] - 1, 1)
    centred *= _reciprocal_deviation(mean, variance)[:, None]
    return centred


def _reciprocal_deviation(mean: Array, variance: Array) -> Array:
    deviation = np.sqrt(variance)
    varies = deviation > _CONSTANT * np.abs(mean)
    return np.divide(1, deviation, out=np.zeros_like(deviation), where=varies)
