"""GMC: graph-based multi-view clustering."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from mvsub.methods.by_kind import standardised_samples
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, Positive, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Matrix, Sparse
from mvsub.numerics.graphs import (
    adaptive_weights,
    edge_distances,
    nearest_neighbours,
    neighbour_graph,
    symmetrise,
)
from mvsub.numerics.iteration import Stage, Trace, iterate
from mvsub.numerics.proximal import project_rows_to_simplex
from mvsub.numerics.spectral import component_labels, lowest_eigenpairs
from mvsub.numerics.weights import root_weights
from mvsub.views.views import Views


@dataclass
class State:
    """Row i of U and of each S[v] belongs to `candidates[i]`: its K + 1 neighbours in each view.

    A neighbour in several views is listed several times, and only one of its places is used.
    """

    candidates: Indices  # (n, V·(K + 1))
    places: Indices  # (V, n, K + 1): where each view's neighbours, nearest first, are listed
    e: Array  # (V, n, K + 1): their squared distances
    S: Array
    U: Array
    w: Array
    F: Array

    @property
    def graph(self) -> Sparse:
        """(U + Uᵀ)/2, as an n×n matrix."""
        return symmetrise(neighbour_graph(self.U, self.candidates))


def start(Xs: Sequence[Matrix], K: int, n_clusters: int) -> State:
    """S_v is view v's adaptive graph, U their mean, and F its embedding."""
    e, neighbours = map(np.array, zip(*(nearest_neighbours(X, K + 1) for X in Xs), strict=True))
    V, n, _ = e.shape
    candidates = np.sort(np.concatenate(neighbours, axis=1), axis=1)
    offsets = n * np.arange(n)[:, None]  # they make one search serve all rows
    places = np.searchsorted((candidates + offsets).ravel(), neighbours + offsets) % (V * (K + 1))
    S, U = np.zeros((V, *candidates.shape)), np.zeros(candidates.shape)
    state = State(candidates, places, e, S, U, w=np.full(V, 1 / V), F=np.empty((n, 0)))
    state.S = update_S(state)
    state.U = state.S.mean(axis=0)
    state.F = lowest_eigenpairs(state.graph, n_clusters)[1]
    return state


def update_S(state: State) -> Array:
    """s_ij ∝ δ_{i,K+1} − δ_ij for the costs δ = e − 2w_v·u, scaled to sum to 1, then clipped at 0.

    As in the authors' program, neighbours keep the order of e, and clipped rows are not rescaled.
    """
    S = np.zeros_like(state.S)
    for S_v, places, e, w in zip(S, state.places, state.e, state.w, strict=True):
        costs = e - 2 * w * np.take_along_axis(state.U, places, axis=1)
        margins = costs[:, -1:] - costs[:, :-1]
        weights, _ = adaptive_weights(costs)
        crossed = (margins < 0).any(axis=1) & (margins.sum(axis=1) != 0)
        weights[crossed] = margins[crossed] / margins[crossed].sum(axis=1, keepdims=True)
        np.put_along_axis(S_v, places[:, :-1], np.maximum(weights, 0), axis=1)
    return S


def update_w(state: State) -> Array:
    """w_v = 1/(2‖U − S_v‖)."""
    return root_weights(((state.U - state.S) ** 2).sum(axis=(1, 2)))


def update_U(state: State, lam: float) -> Array:
    """u_i = the projection of mean_v(s_vi − λ·g_i/(2V·w_v)) on the simplex; g_ij = ‖f_i − f_j‖².

    Only entries that some S_v has may be positive.
    """
    penalty = lam * np.mean(1 / (2 * len(state.w) * state.w))
    target = state.S.mean(axis=0) - penalty * edge_distances(state.F, state.candidates)
    return project_rows_to_simplex(np.where(state.S.any(axis=0), target, -np.inf))


def solve(state: State, lam: float, max_iter: int) -> tuple[Trace, list[Stage]]:
    """Update S, w and U, then double or halve λ, until U has as many components as F has columns.

    Counting components replaces the authors' test for zero eigenvalues.
    """
    n_clusters = state.F.shape[1]
    stages: list[Stage] = []

    def step() -> dict[str, float]:
        nonlocal lam
        state.S = update_S(state)
        state.w = update_w(state)
        state.U = update_U(state, lam)
        n_components, components = connected_components(state.graph)
        stages.append(Stage(len(stages) + 1, components))
        measured = {"components": n_components, "lam": lam}
        if n_components < n_clusters:
            state.F = lowest_eigenpairs(state.graph, n_clusters)[1]
        lam *= 2 if n_components < n_clusters else 0.5
        return measured

    trace = iterate(step, max_iter, lambda history: history["components"][-1] == n_clusters)
    return trace, stages


@estimator
class GMC(Clusterer):
    """Learns a graph per view and a unified graph whose connected components are the clusters.

    Minimises Σ_v (Σ_ij e^v_ij·s^v_ij + γ‖S_v‖² + w_v‖U − S_v‖²) + 2λ·tr(FᵀL_UF) with FᵀF = I and
    rows on the simplex, where e^v holds squared distances between standardised samples. Wang, Yang
    and Liu, "GMC: Graph-Based Multi-View Clustering", IEEE TKDE 32(6), 2020.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        n_neighbors: K, the neighbours of each sample in each view. It also sets γ.
        lam: The first λ. It is doubled or halved until the graph has n_clusters components.
        max_iter: The most iterations.
        random_state: Seeds the spectral clustering that takes over if that never happens.

    Attributes:
        view_weights_: The w_v, scaled to sum to 1.
        affinity_: (U + Uᵀ)/2, sparse.
        stages_: The graph's components after each iteration, as `Stage` objects.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import GMC
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = GMC(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    n_clusters: Count = AUTO
    n_neighbors: Count = 15
    lam: Positive = 1.0
    max_iter: Count = 20
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        edges = n_samples * len(widths) * (self.n_neighbors + 1)
        return 8 * edges * (3 * len(widths) + 12)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        self._check_neighbours(views.n_samples, self.n_neighbors)
        state = start(standardised_samples(views), self.n_neighbors, self.n_clusters)
        trace, self.stages_ = solve(state, self.lam, self.max_iter)
        self._keep_trace(trace)
        self.view_weights_, self.affinity_ = state.w / state.w.sum(), state.graph
        return component_labels(self.affinity_, self.n_clusters, rng, "GMC")
