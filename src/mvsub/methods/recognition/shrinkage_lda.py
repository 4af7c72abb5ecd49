"""The control that learns a projection from the labels in closed form."""

import numpy as np
from scipy import linalg

from mvsub.methods.parameters import Count, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices, one_hot
from mvsub.numerics.subspaces import column_signs, truncated_svd


@estimator
class ShrinkageLDA(Recognizer):
    """Linear discriminant analysis with a ridge on the within-class scatter. It ignores views.

    The components solve S_b·w = υ·(S_w + δI)·w for the largest υ, in the span of the samples.

    Args:
        n_components: Capped at the number of classes less one, and at the rank of X.
        shrinkage: δ, as a share of the mean eigenvalue of S_w.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import ShrinkageLDA
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = ShrinkageLDA().fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 2), (20,))
    """

    n_components: Count = 100
    shrinkage: Positive = 0.1
    random_state: Seed = None

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        self.mean_ = X.mean(axis=0)
        scores, sigma, axes = truncated_svd(X - self.mean_)
        indicators = one_hot(labels, len(self.classes_))
        means = (indicators / np.sqrt(indicators.sum(axis=0))).T @ (scores * sigma)
        S_b = means.T @ means
        S_w = np.diag(sigma**2) - S_b
        # With one sample per class S_w vanishes, and any δ gives the same directions.
        delta = self.shrinkage * max(np.trace(S_w), 1e-6 * np.trace(S_b)) / len(S_w)
        W = linalg.eigh(S_b, S_w + delta * np.eye(len(S_w)))[1][:, ::-1]
        W = axes @ W[:, : min(self.n_components, len(self.classes_) - 1)]
        self.components_ = np.sqrt(len(X)) * (W * column_signs(W)).T

    def _project(self, X: Array) -> Array:
        return (X - self.mean_) @ self.components_.T
