"""SMCC's updates. Samples are rows; equation numbers are those of docs/methods/smcc.md.

With Z_v = X_v·P_v and L the Laplacian of (S + Sᵀ)/2, the objective (1) is

    Σ_v V^(r−1)·w_v^r·ℓ_v + (1/n)·Σ_i α_i‖s_i‖² + (2λ/n)·tr(FᵀLF) + β·(1 − A)

where ℓ_v = ((2/n)·tr(Z_vᵀLZ_v) + δ)/a_v is the locality loss of view v, and A is the mean over
pairs of views of HSIC(Z_v, Z_u)/(b_v·b_u).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mvsub.numerics.arrays import EPS, Array, Indices, Sparse
from mvsub.numerics.graphs import (
    adaptive_graph,
    adaptive_weights,
    laplacian,
    laplacian_trace,
    nearest_neighbours,
    neighbour_graph,
    symmetrise,
)
from mvsub.numerics.harmonic import harmonic
from mvsub.numerics.iteration import Trace, iterate, objective_settled
from mvsub.numerics.subspaces import leading_eigenpairs
from mvsub.numerics.weights import power_weights

# δ. Without it, a view of a few discrete values reaches a loss of 0 and takes all the weight.
LOSS_FLOOR = 0.05


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The parameters of the model: p columns per projection, k neighbours, β, λ and r."""

    p: int
    k: int
    beta: float
    lam: float
    r: float


@dataclass(frozen=True)
class Problem:
    """What stays fixed: the centred views, their covariances, the labels and the scales a and b."""

    X: Sequence[Array]
    covariance: Sequence[Sequence[Array]]  # X_vᵀX_u/(n − 1)
    labels: Indices
    a: Array
    b: Array
    settings: Settings


@dataclass
class State:
    """The unknowns, and what goes with S: α, its Laplacian L, and each (2/n)·X_vᵀLX_v."""

    P: list[Array]
    w: Array
    S: Sparse
    alpha: Array
    L: Sparse
    locality: list[Array]
    F: Array


def start(Xs: Sequence[Array], labels: Indices, settings: Settings) -> tuple[Problem, State]:
    """The first p axes, equal weights, the graph of those axes and F = 0; a makes every ℓ_v 1."""
    n, V = len(labels), len(Xs)
    P: list[Array] = [np.eye(X.shape[1])[:, : settings.p] for X in Xs]
    S = adaptive_graph(np.hstack([X[:, : settings.p] for X in Xs]), settings.k)
    L, locality = graph_terms(Xs, S)
    covariance = [[X.T @ other / (n - 1) for other in Xs] for X in Xs]
    a = _traces(locality, P) + LOSS_FLOOR
    b = np.array([max(float(np.linalg.norm(covariance[v][v])), EPS) for v in range(V)])
    w, alpha, F = np.full(V, 1 / V), np.zeros(n), np.zeros((n, labels.max() + 1))
    state = State(P, w, S, alpha, L, locality, F)
    return Problem(Xs, covariance, labels, a, b, settings), state


def graph_terms(Xs: Sequence[Array], S: Sparse) -> tuple[Sparse, list[Array]]:
    """L, and for each view the small matrix (2/n)·X_vᵀLX_v through which it sees the graph."""
    L = laplacian(symmetrise(S))
    return L, [2 / len(X) * (X.T @ (L @ X)) for X in Xs]


def _traces(matrices: Sequence[Array], Ps: Sequence[Array]) -> Array:
    return np.array([np.vdot(P, M @ P) for M, P in zip(matrices, Ps, strict=True)])


def view_factors(problem: Problem, w: Array) -> Array:
    """c_v = V^(r−1)·w_v^r/a_v, the factor of view v's squared distances in the objective."""
    return (len(w) * w) ** problem.settings.r / (len(w) * problem.a)


def locality_losses(problem: Problem, state: State) -> Array:
    """ℓ_v = ((2/n)·tr(Z_vᵀLZ_v) + δ)/a_v."""
    return (_traces(state.locality, state.P) + LOSS_FLOOR) / problem.a


def embedding(Xs: Sequence[Array], Ps: Sequence[Array], factors: Array) -> Array:
    """Rows whose squared distances are Σ_v c_v‖P_vᵀ(x_i − x_j)‖²."""
    return np.hstack([X @ (np.sqrt(c) * P) for X, P, c in zip(Xs, Ps, factors, strict=True)])


def update_P(problem: Problem, state: State, v: int) -> Array:
    """(2) P_v = the p lowest eigenvectors of (2c_v/n)·X_vᵀLX_v − (β/pairs)·Σ_{u≠v} G_u·G_uᵀ.

    G_u = X_vᵀZ_u/((n − 1)·√(b_v·b_u)), so HSIC needs no n×n kernel.
    """
    b, V = problem.b, len(problem.X)
    M = view_factors(problem, state.w)[v] * state.locality[v]
    for u in range(V):
        if u != v:
            G = problem.covariance[v][u] @ state.P[u] / np.sqrt(b[v] * b[u])
            M -= problem.settings.beta / (V * (V - 1) / 2) * (G @ G.T)
    return leading_eigenpairs(-M, problem.settings.p)[1]


def update_w(problem: Problem, state: State) -> Array:
    """(3) w_v = ℓ_v^(1/(1−r)), scaled to sum to 1."""
    return power_weights(locality_losses(problem, state), problem.settings.r)


def update_S(problem: Problem, state: State) -> tuple[Sparse, Array]:
    """(4) S and α: s_ij = max(d_i,k+1 − d_ij, 0)/(2α_i), where α_i leaves row i k neighbours.

    d_ij = Σ_v c_v‖z_i^v − z_j^v‖² + λ‖f_i − f_j‖² is one squared distance between stacked rows,
    so a neighbour search replaces V + 1 matrices of distances.
    """
    projected = embedding(problem.X, state.P, view_factors(problem, state.w))
    stacked = np.hstack([projected, np.sqrt(problem.settings.lam) * state.F])
    costs, neighbours = nearest_neighbours(stacked, problem.settings.k + 1)
    weights, gaps = adaptive_weights(costs)
    return neighbour_graph(weights, neighbours[:, :-1]), gaps / 2


def update_F(problem: Problem, state: State) -> Array:
    """(5) F_l = Y and F_u = −L_uu⁻¹·L_ul·Y."""
    return harmonic(state.L, problem.labels, state.F.shape[1])


def agreement(problem: Problem, state: State) -> float:
    """A, between 0 and 1. A single view agrees with itself."""
    P, b = state.P, problem.b
    pairs = [
        np.sum((P[v].T @ problem.covariance[v][u] @ P[u]) ** 2) / (b[v] * b[u])
        for v, u in combinations(range(len(P)), 2)
    ]
    return float(np.mean(pairs)) if pairs else 1.0


def objective(problem: Problem, state: State) -> float:
    """(1), which is never negative."""
    settings, n = problem.settings, len(problem.labels)
    locality = (view_factors(problem, state.w) * problem.a) @ locality_losses(problem, state)
    frobenius = state.alpha @ state.S.power(2).sum(axis=1) / n
    smoothness = 2 * settings.lam / n * laplacian_trace(state.L, state.F)
    return locality + frobenius + smoothness + settings.beta * (1 - agreement(problem, state))


def solve(problem: Problem, state: State, max_iter: int, tol: float) -> tuple[Trace, list[Indices]]:
    """Update each P_v, then w, S and F, until the objective settles.

    Also returns each sample's best class in F after each iteration.
    """
    path = []

    def step() -> dict[str, float]:
        for v in range(len(state.P)):
            state.P[v] = update_P(problem, state, v)
        state.w = update_w(problem, state)
        state.S, state.alpha = update_S(problem, state)
        state.L, state.locality = graph_terms(problem.X, state.S)
        state.F = update_F(problem, state)
        path.append(state.F.argmax(axis=1))
        return {"objective": objective(problem, state), "agreement": agreement(problem, state)}

    return iterate(step, max_iter, objective_settled(tol)), path
