"""EE-IMVC: late fusion of incomplete base partitions. Samples are rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.preprocessing import normalize

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.clustering.observed import ObservedView, standardised_views
from mvsub.methods.parameters import AUTO, Count, NonNegative, Seed, estimator
from mvsub.numerics.arrays import EPS, Array, Indices, Mask, Matrix
from mvsub.numerics.iteration import iterate, objective_settled
from mvsub.numerics.kernels import squared_distances
from mvsub.numerics.kmeans import best_kmeans
from mvsub.numerics.spectral import leading_graph_eigenpairs
from mvsub.numerics.subspaces import quick_polar
from mvsub.views.views import Views

Kernel = Literal["gaussian", "linear"]


@dataclass
class State:
    """The consensus H and its prior H₀ (n×k), and each view's H_v (n×k), W_v (k×k) and β_v."""

    H: Array
    prior: Array
    bases: list[Array]
    W: list[Array]
    beta: Array


def centred_kernel(X: Matrix, kernel: Kernel) -> Array:
    """The kernel of the samples, centred in feature space and then scaled to a unit diagonal.

    The Gaussian is exp(−D_ij/mean(D)) for squared distances D. Centring −D gives the linear one.
    """
    K = squared_distances(X)
    K /= -(K.mean() or 1)
    if kernel == "gaussian":
        np.exp(K, out=K)
    K -= K.mean(axis=0)
    K -= K.mean(axis=1, keepdims=True)
    squares = K.diagonal()
    scale = np.where(squares > 1e-12, 1 / np.sqrt(np.maximum(squares, EPS)), 0)
    K *= scale
    K *= scale[:, None]
    return K


def base_partition(K: Array, k: int) -> Array:
    """The k leading eigenvectors. Columns past the kernel's rank are zero, not arbitrary."""
    values, vectors = leading_graph_eigenpairs(K, k)
    return np.pad(vectors * (values > 1e-10 * len(K)), ((0, 0), (0, k - len(values))))


def start(views: Sequence[ObservedView], k: int, kernel: Kernel) -> State:
    """H_v from each view's kernel, zero where it is absent, and H₀ from the kernels' sum."""
    n = len(views[0].present)
    total, bases = np.zeros((n, n)), []
    for view in views:
        K = centred_kernel(view.X, kernel)
        bases.append(view.padded(base_partition(K, k)))
        view.add_block(total, K)
    prior, beta = base_partition(total, k), np.full(len(views), len(views) ** -0.5)
    return State(prior, prior, bases, [np.eye(k) for _ in views], beta)


def update_H(state: State, lam: float) -> Array:
    """H = polar(Σ_v β_v·H_vW_v + λH₀)."""
    terms = zip(state.beta, state.bases, state.W, strict=True)
    return quick_polar(sum(H_v @ (beta * W) for beta, H_v, W in terms) + lam * state.prior)


def step(state: State, present: Mask, lam: float) -> dict[str, float]:
    """Update H; then W_v = polar(H_vᵀH), the absent rows of H_v = polar(H[absent]·W_vᵀ), and β."""
    H = state.H = update_H(state, lam)
    state.W = [quick_polar(H_v.T @ H) for H_v in state.bases]
    agreement = np.empty(len(state.W))
    for v, (H_v, W, absent) in enumerate(zip(state.bases, state.W, ~present.T, strict=True)):
        target = H @ W.T
        if absent.any():
            H_v[absent] = quick_polar(target[absent])
        agreement[v] = np.vdot(H_v, target)
    state.beta = normalize([agreement])[0]
    return {"objective": state.beta @ agreement + lam * np.vdot(H, state.prior)}


@estimator
class EEIMVC(Clusterer):
    """Fuses the views' kernel k-means partitions, inferring their absent rows as it goes.

    Maximises tr(Hᵀ(Σ_v β_v·H_vW_v + λH₀)) over orthonormal H, W_v and absent rows of H_v, with
    ‖β‖ = 1. Features are z-scored first. Liu et al., "Efficient and Effective Regularized
    Incomplete Multi-view Clustering", IEEE TPAMI 2020.

    Args:
        n_clusters: The number of clusters, k, or "auto" to have it chosen.
        lam: λ, the pull towards H₀, the partition of the summed kernels. 0 is plain EE-IMVC.
        kernel: Each view's kernel.
        max_iter: The most iterations.
        tol: Stop when the objective changes by less than this share.
        random_state: Seeds k-means.

    Attributes:
        embedding_: H with rows of unit length, (n, k), which k-means clusters.
        view_weights_: β, scaled to sum to 1.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import EEIMVC
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = EEIMVC(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.embedding_.shape
        ((60,), (60, 3))
    """

    handles_missing_views = True

    n_clusters: Count = AUTO
    lam: NonNegative = 1.0
    kernel: Kernel = "gaussian"
    max_iter: Count = 100
    tol: NonNegative = 1e-4
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return 8 * 5 * n_samples**2

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        state = start(standardised_views(views), self.n_clusters, self.kernel)
        self._keep_trace(
            iterate(
                lambda: step(state, views.present, self.lam),
                self.max_iter,
                objective_settled(self.tol),
            )
        )
        self.embedding_ = normalize(state.H)
        self.view_weights_ = normalize([state.beta], norm="l1")[0]
        return best_kmeans(self.embedding_, self.n_clusters, rng, n_init=10).labels_
