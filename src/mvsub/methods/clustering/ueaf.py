"""UEAF: unified embedding alignment, with missing views inferred. Samples are rows.

The inferred rows E_v of a view are never formed. Their update makes them P[absent]·T_vᵀ for a
d_v×k matrix T_v, which stands in for them.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.clustering.observed import ObservedView, unit_views
from mvsub.methods.parameters import AUTO, AboveOne, Count, NonNegative, Positive, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.definite import conjugate_gradients, solve_definite
from mvsub.numerics.graphs import binary_graph, laplacian
from mvsub.numerics.iteration import iterate, objective_steady
from mvsub.numerics.kernels import squared_distances
from mvsub.numerics.kmeans import best_kmeans
from mvsub.numerics.krylov import lower_eigenvectors
from mvsub.numerics.proximal import project_rows_to_simplex
from mvsub.numerics.subspaces import quick_polar
from mvsub.numerics.weights import power_weights
from mvsub.views.views import Views

_FEATURE_NEIGHBOURS = 7
_ROWS = 32


@dataclass(frozen=True)
class Weights:
    lam1: float
    lam2: float
    lam3: float
    r: float


@dataclass
class State:
    """The unknowns. Of S, only what the other updates need is kept."""

    P: Array
    U: list[Array]
    T: list[Array]
    a: Array
    F: Array
    L: Array | None  # Lap(sym(S∘S)), once there is an S
    cut: float  # tr(FᵀLap(sym S)F)
    systems: list[Sparse]  # I + λ₁L_v


def start(views: Sequence[ObservedView], k: int, lam1: float, rng: np.random.RandomState) -> State:
    """Random bases U_v and F, equal weights, and inferred rows of zeros."""
    n, U, systems = len(views[0].present), [], []
    for view in views:
        d = view.X.shape[1]
        U.append(quick_polar(rng.random((d, k))))
        systems.append(sparse.eye_array(d, format="csr"))
        if not view.present.all():
            features = view.X.T if isinstance(view.X, np.ndarray) else view.X.T.tocsr()
            systems[-1] += lam1 * laplacian(binary_graph(features, _FEATURE_NEIGHBOURS))
    T, a = [np.zeros_like(U_v) for U_v in U], np.full(len(views), 1 / len(views))
    F = quick_polar(rng.normal(size=(n, k)))
    return State(np.zeros((n, k)), U, T, a, F, None, 0.0, systems)


def update_P(state: State, views: Sequence[ObservedView], weights: Weights) -> tuple[Array, float]:
    """P = (I + λ₂L)⁻¹·Σ_v c_v·X̃_vU_v / Σ_v c_v with c = a^r, and λ₂·tr(PᵀLP)."""
    shares = state.a**weights.r / np.sum(state.a**weights.r)
    R = np.zeros_like(state.P)
    for share, view, U, T in zip(shares, views, state.U, state.T, strict=True):
        R[view.present] += share * (view.X @ U)
        R[~view.present] += share * (state.P[~view.present] @ (T.T @ U))
    if (L := state.L) is None:
        return R, 0.0
    P, _ = conjugate_gradients(lambda V: V + weights.lam2 * (V.T @ L).T, R, accuracy=1e-8)
    return P, max(float(np.vdot(P, R - P)), 0)


def update_S(state: State, weights: Weights) -> Array:
    """Row i is the projection on the simplex of −λ₃‖f_i − f_j‖²/(2λ₂c‖p_i − p_j‖²) over j ≠ i."""
    factor = -weights.lam3 / (2 * weights.lam2 * np.sum(state.a**weights.r))
    S, D = squared_distances(state.F), squared_distances(state.P)
    for rows in gen_batches(len(S), _ROWS):
        scores = factor * S[rows] / np.maximum(D[rows], 1e-10)
        np.fill_diagonal(scores[:, rows], -np.inf)
        scores -= scores.max(axis=1, keepdims=True)
        # Whatever lies 1 below a row's maximum gets no weight.
        S[rows] = project_rows_to_simplex(np.maximum(scores, -1, out=scores))
    return S


def update_graph(state: State, weights: Weights) -> float:
    """Update S, move F towards the lowest eigenvectors of Lap(sym S), and return λ₂·tr(PᵀLP)."""
    state.L = None  # frees an n×n matrix
    S = update_S(state, weights)
    state.F, state.cut = lower_eigenvectors(_laplacian(S), state.F)
    L = state.L = _laplacian(np.square(S, out=S))
    return weights.lam2 * float(np.vdot(state.P, L @ state.P))


def _laplacian(S: Array) -> Array:
    """Lap(sym S), for an S with a diagonal of zeros."""
    L = S + S.T
    L *= -0.5
    np.fill_diagonal(L, -L.sum(axis=1))
    return L


def update_view(
    view: ObservedView, P: Array, previous: Array, T: Array, system: Sparse
) -> tuple[Array, Array, float]:
    """U = polar(X̃ᵀP), then T = (I + λ₁L_v)⁻¹U, and ‖X̃ − PUᵀ‖² + λ₁·tr(EL_vEᵀ) after both.

    X̃ still holds the rows that were inferred from the `previous` P.
    """
    seen, unseen = P[view.present], P[~view.present]
    sums = view.X.T @ seen
    U = quick_polar(sums + T @ (previous[~view.present].T @ unseen))
    T = solve_definite(system, U, shifted=True) if len(unseen) else U
    loss = view.squared_norm + np.vdot(U @ (seen.T @ seen) - 2 * sums, U)
    return U, T, max(loss + np.vdot(U.T @ (U - T), unseen.T @ unseen), 0)


def step(
    state: State, views: Sequence[ObservedView], weights: Weights, *, with_graph: bool
) -> dict[str, float]:
    """Update P, perhaps S and F, then U_v, E_v and a. The objective is a share of Σ_v ‖X_v‖²."""
    previous = state.P
    state.P, roughness = update_P(state, views, weights)
    if with_graph:
        roughness = update_graph(state, weights)
    losses = np.full(len(views), roughness)
    for v, view in enumerate(views):
        state.U[v], state.T[v], loss = update_view(
            view, state.P, previous, state.T[v], state.systems[v]
        )
        losses[v] += loss
    state.a = power_weights(losses, weights.r)
    objective = state.a**weights.r @ losses + weights.lam3 * state.cut
    return {"objective": objective / (sum(view.squared_norm for view in views) or 1)}


@estimator
class UEAF(Clusterer):
    """Learns one embedding P of all views, a graph S on it, and the views' missing rows E_v.

    Minimises Σ_v a_v^r·(‖X̃_v − PU_vᵀ‖² + λ₁·tr(E_vL_vE_vᵀ) + (λ₂/2)·Σ_ij ‖p_i − p_j‖²·s_ij²)
    + λ₃·tr(FᵀLap(sym S)F) on samples of unit length. X̃_v is X_v completed by E_v, and L_v is the
    Laplacian of a graph of its features. Wen et al., "Unified Embedding Alignment with Missing
    Views Inferring for Incomplete Multi-View Clustering", AAAI 2019.

    Args:
        n_clusters: The number of clusters, k, or "auto" to have it chosen.
        lam1: λ₁, how smooth the inferred rows are across similar features.
        lam2: λ₂, how smooth P is on the graph.
        lam3: λ₃, the pull of the graph towards k components.
        r: The exponent of the view weights. Higher makes them more equal. The authors' is 3.
        graph_every: S and F are updated in one of so many iterations. The authors' value is 1.
        max_iter: The most iterations.
        tol: Stop when the objective changes by less than this share of Σ_v ‖X_v‖².
        random_state: Seeds the start and k-means.

    Attributes:
        embedding_: P with rows of unit length, (n, k), which k-means clusters.
        view_weights_: a, which sums to 1.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import UEAF
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = UEAF(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.embedding_.shape
        ((60,), (60, 3))
    """

    handles_missing_views = True

    n_clusters: Count = AUTO
    lam1: NonNegative = 0.01
    lam2: Positive = 0.1
    lam3: NonNegative = 1e-5
    r: Annotated[AboveOne, Field(le=50)] = 5.0  # a^r must not underflow
    graph_every: Count = 10
    max_iter: Count = 50
    tol: NonNegative = 1e-6
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return 8 * 4 * n_samples**2

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        observed, weights = unit_views(views), Weights(self.lam1, self.lam2, self.lam3, self.r)
        state = start(observed, self.n_clusters, self.lam1, rng)
        due = (done % self.graph_every == 0 for done in itertools.count())
        self._keep_trace(
            iterate(
                lambda: step(state, observed, weights, with_graph=next(due)),
                self.max_iter,
                objective_steady(self.tol, min_iter=3),
            )
        )
        self.embedding_, self.view_weights_ = normalize(state.P), state.a
        return best_kmeans(self.embedding_, self.n_clusters, rng, n_init=20).labels_
