"""AMGL's solver, shared by its semi-supervised and clustering forms.

Nie, Li and Li, "Parameter-Free Auto-Weighted Multiple Graph Learning", IJCAI 2016, minimise
Σ_v √tr(FᵀL_vF). The two forms differ only in the constraint on F.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import Array, Matrix, Sparse
from mvsub.numerics.graphs import adaptive_graph, laplacian_trace, normalise_by_degree, symmetrise
from mvsub.numerics.iteration import Trace, iterate, objective_stopped_falling
from mvsub.numerics.weights import root_weights


@dataclass
class State:
    """The view weights w and the (n, c) matrix F."""

    w: Array
    F: Array


def view_graph(X: Matrix, k: int) -> Sparse:
    """A_v = Δ^(−½)·W·Δ^(−½) for the symmetrised adaptive graph W, so that L_v = I − A_v."""
    return sparse.csr_array(normalise_by_degree(symmetrise(adaptive_graph(X, k))))


def weighted_sum(matrices: Sequence[Sparse], w: Array) -> Sparse:
    """Σ_v w_v·M_v."""
    first, *others = (weight * M for weight, M in zip(w, matrices, strict=True))
    return sum(others, start=first)


def solve(
    graphs: Sequence[Sparse], update_F: Callable[[Sparse], Array], max_iter: int, tol: float
) -> tuple[State, Trace]:
    """Alternate F = update_F(Σ_v w_v·L_v) and w_v = 1/(2√tr(FᵀL_vF)), from equal weights."""
    n = graphs[0].shape[0]
    laplacians = [sparse.eye_array(n, format="csr") - A for A in graphs]
    state = State(w=np.full(len(graphs), 1 / len(graphs)), F=np.empty((n, 0)))

    def step() -> dict[str, float]:
        # F does not depend on the scale of w, which is huge once a view fits F exactly.
        F = update_F(weighted_sum(laplacians, state.w / state.w.sum()))
        losses = np.array([laplacian_trace(L, F) for L in laplacians])
        state.F, state.w = F, root_weights(losses)
        return {"objective": np.sqrt(losses).sum()}

    return state, iterate(step, max_iter, objective_stopped_falling(tol))
