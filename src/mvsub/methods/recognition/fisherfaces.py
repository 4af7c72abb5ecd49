"""Fisherfaces: Belhumeur, Hespanha and Kriegman, IEEE TPAMI 19(7), 1997."""

import numpy as np

from mvsub.methods.parameters import Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.partitions import Partition
from mvsub.numerics.subspaces import column_signs, gram_eigenpairs

_SMALLEST_SEPARATION = 1e-3


def discriminant_axes(whitened_sums: Array, class_sizes: Indices) -> Array:
    """Q: the left singular vectors of B, whose column k is √n_k times the whitened mean of class k.

    At most c − 1 are kept, and beyond the first only those with a singular value of 1e-3 or more.
    """
    Q, sigma, _ = np.linalg.svd(whitened_sums / np.sqrt(class_sizes), full_matrices=False)
    return Q[:, : np.clip(np.count_nonzero(sigma >= _SMALLEST_SEPARATION), 1, len(class_sizes) - 1)]


def fisher_directions(X: Array, classes: Partition) -> Array:
    """UΣ⁻¹Q, where X = UΣWᵀ (d×n, centred) is cut to n − c components.

    Only the singular vectors of the shorter side are computed: the whitened data is Σ⁻¹UᵀX = Wᵀ,
    and UΣ⁻¹ = XWΣ⁻².
    """
    d, n = X.shape
    max_rank = n - len(classes.sizes)
    if d <= n:
        squares, U = gram_eigenpairs(X.T, max_rank)
        whitening = U / np.sqrt(squares)
        return whitening @ discriminant_axes(whitening.T @ classes.sums(X), classes.sizes)
    squares, W = gram_eigenpairs(X, max_rank)
    return X @ (W @ (discriminant_axes(classes.sums(W.T), classes.sizes) / squares[:, None]))


@estimator
class Fisherfaces(Recognizer):
    """Linear discriminant analysis inside the leading n − c principal components.

    It has no parameters, ignores views, and gives at most c − 1 features for c classes.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import Fisherfaces
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = Fisherfaces().fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 2), (20,))
    """

    random_state: Seed = None

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        if len(X) == len(self.classes_):
            raise ValueError(
                f"Fisherfaces needs more samples than classes, but got {len(X)} of each. "
                "Give some class a second sample."
            )
        P = fisher_directions((X - X.mean(axis=0)).T, Partition(labels))
        self.components_ = (P * column_signs(P) / np.linalg.norm(P, axis=0)).T
