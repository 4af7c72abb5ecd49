"""MLAN's graph learning, shared by its semi-supervised and clustering forms.

Nie, Cai and Li, "Multi-View Clustering and Semi-Supervised Classification with Adaptive
Neighbours", AAAI 2017, minimise Σ_v √(Σ_ij D^v_ij·S_ij) + α‖S‖² + 2λ·tr(FᵀLF) with the rows of S
on the simplex. Each sample keeps its first k neighbours, so D^v and S are stored as (n, k) arrays.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvsub.numerics.arrays import EPS, Array, Indices, Matrix, Sparse, dense
from mvsub.numerics.graphs import (
    adaptive_weights,
    edge_distances,
    nearest_neighbours,
    neighbour_graph,
    symmetrise,
)
from mvsub.numerics.proximal import project_rows_to_simplex
from mvsub.numerics.scaling import standardise_rows
from mvsub.numerics.spectral import lowest_eigenpairs
from mvsub.numerics.weights import root_weights


@dataclass
class State:
    """Row i of S, and of each D[v], belongs to the samples `neighbours[i]`."""

    neighbours: Indices
    alpha: float
    D: Array  # (V, n, k) squared distances, times all the view weights so far
    view_factors: Array  # the product of those weights
    w: Array
    S: Array
    F: Array

    @property
    def graph(self) -> Sparse:
        """(S + Sᵀ)/2, as an n×n matrix."""
        return symmetrise(neighbour_graph(self.S, self.neighbours))

    @property
    def view_shares(self) -> Array:
        """The weight of each view's original distances in the graph, scaled to sum to 1."""
        return self.view_factors / self.view_factors.sum()


def memory_needed(n_samples: int, widths: Sequence[int]) -> float:
    """Bytes for three dense copies of the data: standardising a sample fills in its zeros."""
    return 3 * 8 * n_samples * sum(widths)


def start(Xs: Sequence[Matrix], k: int, n_groups: int) -> State:
    """The adaptive graph of the mean distances, α as half its mean gap, and F as its embedding."""
    views = [standardise_rows(dense(X)) for X in Xs]
    distances, neighbours = nearest_neighbours(np.hstack(views), k + 1)
    S, gaps = adaptive_weights(distances / len(views))
    neighbours = neighbours[:, :k]
    return State(
        neighbours=neighbours,
        alpha=max(gaps.mean() / 2, EPS),
        D=np.array([edge_distances(X, neighbours) for X in views]),
        view_factors=np.ones(len(views)),
        w=np.ones(len(views)),
        S=S,
        F=lowest_eigenpairs(symmetrise(neighbour_graph(S, neighbours)), n_groups)[1],
    )


def view_losses(state: State) -> Array:
    """Σ_ij D^v_ij·S_ij for each view."""
    return np.einsum("vij,ij->v", state.D, state.S)


def update_weights(state: State) -> None:
    """w_v = 1/(2√(Σ_ij D^v_ij·S_ij)), then D^v ← w_v·D^v: the authors' program compounds them."""
    losses = view_losses(state)
    # A view without any distance has nothing to weigh, and its weight would overflow.
    state.w = np.where(losses > EPS, root_weights(losses), 1)
    state.D = state.D * state.w[:, None, None]
    state.view_factors = state.view_factors * state.w


def update_graph(state: State, lam: float) -> None:
    """s_i = the projection of −c_i/(2α) on the simplex, with c_ij = Σ_v D^v_ij + λ‖f_i − f_j‖²."""
    costs = state.D.sum(axis=0) + lam * edge_distances(state.F, state.neighbours)
    # The projection ignores a shift of the row, which keeps it accurate when α is tiny.
    state.S = project_rows_to_simplex(
        (costs.min(axis=1, keepdims=True) - costs) / (2 * state.alpha)
    )
