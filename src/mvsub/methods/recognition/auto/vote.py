"""A discriminant metric, and a soft nearest-neighbour vote in it. Samples are rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Array, Indices

# The length of the extra coordinate, relative to that of a typical sample.
_LIFT = 0.3
_VIEW_SHRINKAGE = 0.1


@dataclass(frozen=True)
class Scatter:
    """Class means and shares, and the eigenpairs of the covariance within classes."""

    means: Array
    shares: Array
    variances: Array
    axes: Array

    @classmethod
    def of(cls, Z: Array, labels: Indices) -> "Scatter":
        _, labels, counts = np.unique(labels, return_inverse=True, return_counts=True)
        averaging = sparse.csr_array(
            (1 / counts[labels], (labels, np.arange(len(Z)))), dtype=Z.dtype
        )
        means = averaging @ Z
        within = Z - means[labels]
        variances, axes = np.linalg.eigh(within.T @ within / len(Z))
        return cls(means, (counts / len(Z)).astype(Z.dtype), np.maximum(variances, 0), axes)

    def whitener(self, shrinkage: float) -> Array:
        # The features' total variance is about 1, so the constant only prevents a zero.
        return self.axes / np.sqrt(self.variances + shrinkage * self.variances.mean() + 1e-8)


@dataclass(frozen=True)
class Metric:
    """Whitens within classes, and scales the directions in which no class means differ by `rest`.

    A constant coordinate is added before rows get unit length, so that angles tell near from far
    even along a single discriminant axis.
    """

    centre: Array
    projection: Array
    lift: float

    @classmethod
    def of(cls, scatter: Scatter, shrinkage: float, rest: float) -> "Metric":
        whitener, centre = scatter.whitener(shrinkage), scatter.means.mean(axis=0)
        contrasts = (scatter.means - centre)[1:]
        basis = np.linalg.qr((contrasts @ whitener).T, mode="complete" if rest else "reduced")[0]
        basis[:, len(contrasts) :] *= rest
        projection = whitener @ basis
        between = np.square((scatter.means - centre) @ projection).sum(axis=1).mean()
        return cls(centre, projection, _LIFT * float(np.sqrt(between + 1)))

    def apply(self, Z: Array) -> Array:
        coordinates = (Z - self.centre) @ self.projection
        return normalize(np.pad(coordinates, ((0, 0), (0, 1)), constant_values=self.lift))


@dataclass(frozen=True)
class ViewGuess:
    """The probability of each view, by linear discriminant analysis."""

    weights: Array
    bias: Array

    @classmethod
    def fit(cls, Z: Array, views: Indices) -> "ViewGuess":
        scatter = Scatter.of(Z, views)
        whitener = scatter.whitener(_VIEW_SHRINKAGE)
        means = scatter.means @ whitener
        return cls(whitener @ means.T, np.log(scatter.shares) - np.square(means).sum(axis=1) / 2)

    def apply(self, Z: Array) -> Array:
        return softmax(Z @ self.weights + self.bias, axis=1)


def vote(distances: Array, ballots: sparse.csr_array, temperature: float) -> Array:
    """One row of class probabilities per column of `distances`, whose rows are the gallery.

    They are in proportion to Σⱼ ballotsⱼ·exp(−distanceⱼ/temperature).
    """
    exponents = distances.min(axis=0) - distances
    exponents *= np.float32(1 / temperature)
    np.maximum(exponents, -60, out=exponents)  # Subnormal numbers would be slow.
    votes = (ballots.T @ np.exp(exponents, out=exponents)).T.astype(np.float64)
    return votes / votes.sum(axis=1, keepdims=True)


def ballots_of(labels: Indices, weights: Array, n_classes: int) -> sparse.csr_array:
    """One row per gallery sample, with its weight in the column of its class."""
    entries = (weights.astype(np.float32), (np.arange(len(labels)), labels))
    return sparse.csr_array(entries, shape=(len(labels), n_classes))
