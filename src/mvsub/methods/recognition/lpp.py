"""Locality preserving projections: He and Niyogi, NIPS 2003."""

from typing import Annotated

import numpy as np
from pydantic import Field
from sklearn.metrics import pairwise_distances_chunked

from mvsub.methods.parameters import Count, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.graphs import nearest_neighbours, neighbour_graph
from mvsub.numerics.subspaces import column_signs, leading_eigenpairs, truncated_svd

_SMALLEST_EIGENVALUE = 1e-3


def heat_graph(X: Array, k: int) -> Sparse:
    """W_ij = exp(−‖x_i − x_j‖²/2t²) if either is among the other's k nearest. Samples are rows.

    The width t is the mean of all n² distances.
    """
    t = sum(block.sum() for block in pairwise_distances_chunked(X, working_memory=64)) / len(X) ** 2
    squares, neighbours = nearest_neighbours(X, k)
    W = neighbour_graph(np.exp(-squares / (2 * t * t)), neighbours)
    return W.maximum(W.T)


def locality_directions(X: Array, W: Sparse, p: int, share: float) -> Array:
    """The p directions a with the largest θ in XᵀWXa = θXᵀΔXa, where Δ = diag(W1).

    They are sought among the fewest axes of Δ^½·X whose singular values make up `share` of their
    sum. Beyond the first, those with θ below 1e-3 are left out.
    """
    _, sigma, U = truncated_svd(np.sqrt(W.sum(axis=1))[:, None] * X)
    totals = np.cumsum(sigma)
    whitening = (U / sigma)[:, : np.searchsorted(totals, share * totals[-1]) + 1]
    T = X @ whitening
    theta, Q = leading_eigenpairs(T.T @ (W @ T), p)
    return whitening @ Q[:, : max(np.count_nonzero(theta >= _SMALLEST_EIGENVALUE), 1)]


@estimator
class LPP(Recognizer):
    """The linear features that vary least between neighbours. It ignores labels and views.

    Args:
        n_components: The largest number of features, p.
        n_neighbors: Neighbours of each sample in the graph, k.
        pca_share: The share of the sum of singular values that the search space keeps.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import LPP
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = LPP(n_components=5).fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 5), (20,))
    """

    n_components: Count = 100
    n_neighbors: Count = 5
    pca_share: Annotated[float, Field(gt=0, le=1)] = 1.0
    random_state: Seed = None

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        if len(X) <= self.n_neighbors:
            raise ValueError(
                f"LPP with n_neighbors={self.n_neighbors} needs at least {self.n_neighbors + 1} "
                f"samples, but got {len(X)}. Lower n_neighbors."
            )
        X = X - X.mean(axis=0)
        W = heat_graph(X, self.n_neighbors)
        P = locality_directions(X, W, self.n_components, self.pca_share)
        self.components_ = (P * column_signs(P) / np.linalg.norm(P, axis=0)).T
