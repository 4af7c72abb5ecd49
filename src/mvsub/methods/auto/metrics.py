"""Linear maps of centred scores, in which neighbours are then sought."""

import numpy as np

from mvsub.methods.auto.reduction import Scores
from mvsub.numerics.arrays import Array, Indices, Sparse, one_hot
from mvsub.numerics.graphs import laplacian
from mvsub.numerics.subspaces import truncated_svd

_DAMPING = 0.25
_SHRINKAGE = 0.01
_KEPT = 0.1
# Of the mean variance along the links, which are partly wrong.
_LOCAL_SHRINKAGE = 0.3


def whitening(Z: Array, n_classes: int) -> Array:
    """Divide each principal axis by √(its variance + λ), with λ a share of one class's variance.

    Inner products then are Z(ZᵀZ + nλI)⁻¹Zᵀ up to a factor: the coefficients with which ridge
    regression writes each sample as a sum of all samples.
    """
    if not (Z.size and np.ptp(Z, axis=0).any()):
        return np.eye(Z.shape[1])
    variances = Z.var(axis=0)
    return np.diag(1 / np.sqrt(variances + _DAMPING * variances.sum() / n_classes))


def local_whitening(Z: Array, W: Sparse) -> Array:
    """Whiten the differences between linked samples: what varies among neighbours is nuisance."""
    variances, axes = np.linalg.eigh(Z.T @ (laplacian(W) @ Z) / (W.sum() or 1))
    # The second term matters only if all linked samples are equal.
    return axes / np.sqrt(np.maximum(variances, 0) + _LOCAL_SHRINKAGE * variances.mean() + 1e-9)


def local_metrics(scores: Scores, W: Sparse) -> list[Array]:
    """Each view's `local_whitening`, over the links between the samples that have it."""
    views = zip(scores.blocks, scores.present.T, strict=True)
    return [
        local_whitening(T[rows], W[rows][:, rows]) if T[rows].size else np.eye(T.shape[1])
        for T, rows in views
    ]


def discriminant(Z: Array, labels: Indices) -> Array:
    """Shrinkage LDA: whiten the scatter within classes, and keep the span of their means."""
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    means = one_hot(codes, len(sizes)).T @ Z / sizes[:, None]
    residuals = Z - means[codes]
    variances, axes = np.linalg.eigh(residuals.T @ residuals / len(Z))
    # The second term matters only if every class is a single point.
    shrinkage = _SHRINKAGE * variances.sum() + 1e-9 * Z.var(axis=0).sum()
    sphering = axes / np.sqrt(variances + shrinkage)
    if len(sizes) == 1:
        return sphering
    return sphering @ truncated_svd(means @ sphering, len(sizes) - 1)[2]


def refined(Z: Array, labels: Indices, metric: Array) -> Array:
    """The discriminant, beside `metric` at a tenth of its variance.

    The discriminant alone would fold classes that no plane separates onto each other.
    """
    learned = discriminant(Z, labels)
    ratio = np.linalg.norm(Z @ learned) / np.linalg.norm(Z @ metric)
    return np.hstack([learned, np.sqrt(_KEPT) * ratio * metric])
