"""PIMVC: projective incomplete multi-view clustering. Samples are rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from sklearn.decomposition import PCA

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.clustering.observed import ObservedView, unit_views
from mvsub.methods.parameters import AUTO, Count, NonNegative, Positive, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Matrix, Sparse, dense
from mvsub.numerics.definite import conjugate_gradients, solve_definite
from mvsub.numerics.graphs import binary_graph, laplacian, laplacian_trace
from mvsub.numerics.iteration import iterate, objective_steady
from mvsub.numerics.kmeans import best_kmeans
from mvsub.numerics.subspaces import polar, principal_coordinates
from mvsub.views.views import Views

# From this many samples and features on, Lanczos iteration finds a sparse view's axes faster.
_LANCZOS_FROM = 300


@dataclass
class State:
    """Y (n×k), each view's projection P_v (d_v×k), and the sum L of the views' Laplacians."""

    Y: Array
    P: list[Array]
    L: Sparse


def principal_axes(X: Matrix, k: int) -> Array:
    """The k leading principal axes as columns, with columns of zeros past the rank."""
    if sparse.issparse(X) and min(X.shape) > max(_LANCZOS_FROM, k):
        return PCA(k, svd_solver="arpack", random_state=0).fit(X).components_.T
    axes = principal_coordinates(dense(X), k)[1]
    return np.pad(axes, ((0, 0), (0, k - axes.shape[1])))


def start(views: Sequence[ObservedView], k: int, n_neighbors: int) -> State:
    """P_v from principal axes, and each view's neighbour graph among the samples that have it."""
    n = len(views[0].present)
    W = sparse.csr_array((n, n))
    for view in views:
        selection = sparse.eye_array(n, format="csr")[view.present]
        W += selection.T @ binary_graph(view.X, n_neighbors) @ selection
    return State(np.zeros((n, k)), [principal_axes(view.X, k) for view in views], laplacian(W))


def update_Y(state: State, views: Sequence[ObservedView], beta: float) -> Array:
    """Y = (βL + Σ_v O_v)⁻¹·Σ_v O_vX_vP_v."""
    counts = np.sum([view.present for view in views], axis=0, dtype=np.float64)
    images = [view.padded(view.X @ P) for view, P in zip(views, state.P, strict=True)]
    system = beta * state.L + sparse.diags_array(counts)
    return solve_definite(system, np.sum(images, axis=0), shifted=True)


def update_P(X: Matrix, Y: Array, lam: float) -> Array:
    """P = S^(−½)·polar(S^(−½)XᵀY) with S = XᵀX + λI, without forming S or its root.

    Write XᵀY = QR and QᵀS⁻¹Q = TᵀT. Then S^(−½)QT⁻¹ is orthonormal, so P = S⁻¹QT⁻¹·polar(TR).
    """
    Q, R = linalg.qr(X.T @ Y, mode="economic")
    solved, _ = conjugate_gradients(lambda V: X.T @ (X @ V) + lam * V, Q, accuracy=1e-10)
    T = linalg.cholesky(Q.T @ solved)
    return solved @ linalg.solve_triangular(T, polar(T @ R))


def step(state: State, views: Sequence[ObservedView], lam: float, beta: float) -> dict[str, float]:
    """Update Y and every P_v. The objective is given as a share of Σ_v ‖X_v‖²."""
    Y = state.Y = update_Y(state, views, beta)
    state.P = [update_P(view.X, Y[view.present], lam) for view in views]
    objective = beta * laplacian_trace(state.L, Y)
    for view, P in zip(views, state.P, strict=True):
        objective += np.sum((view.X @ P - Y[view.present]) ** 2) + lam * np.vdot(P, P)
    return {"objective": objective / (sum(view.squared_norm for view in views) or 1)}


@estimator
class PIMVC(Clusterer):
    """Projects every view onto one embedding that is smooth on all the views' neighbour graphs.

    Minimises Σ_v (‖O_v(X_vP_v − Y)‖² + λ‖P_v‖²) + β·tr(YᵀLY) with P_vᵀ(X_vᵀX_v + λI)P_v = I, on
    samples of unit length. O_v keeps the samples that have view v. Deng et al., "Projective
    Incomplete Multi-View Clustering", IEEE TNNLS 2023.

    Args:
        n_clusters: The number of clusters, k, or "auto" to have it chosen.
        lam: λ, the ridge on the projections.
        beta: β, the weight of the graphs.
        n_neighbors: Neighbours of each sample in each view.
        max_iter: The most iterations.
        tol: Stop, from the fourth iteration on, when the objective changes by less than this
            share of Σ_v ‖X_v‖².
        random_state: Seeds k-means.

    Attributes:
        embedding_: Y, (n, k), whose rows k-means clusters.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import PIMVC
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = PIMVC(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.embedding_.shape
        ((60,), (60, 3))
    """

    handles_missing_views = True

    n_clusters: Count = AUTO
    lam: Positive = 1e5
    beta: NonNegative = 1.0
    n_neighbors: Count = 3
    max_iter: Count = 100
    tol: NonNegative = 1e-5
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        observed = unit_views(views)
        state = start(observed, self.n_clusters, self.n_neighbors)
        self._keep_trace(
            iterate(
                lambda: step(state, observed, self.lam, self.beta),
                self.max_iter,
                objective_steady(self.tol, min_iter=4),
            )
        )
        self.embedding_ = state.Y
        return best_kmeans(self.embedding_, self.n_clusters, rng, n_init=20).labels_
