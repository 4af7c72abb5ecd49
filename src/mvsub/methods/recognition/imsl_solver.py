"""Algorithm 1 of IMSL, in the coordinates of X = U·diag(σ)·Vᵀ. Samples are columns.

Each n×n matrix of the paper is V times an r×n matrix, and P is U times an r×p one. Only the small
factors are kept. Numbers in brackets are the paper's equations.
"""

from dataclasses import dataclass

import numpy as np

from mvsub.methods.recognition.imsl_graphs import BlockLaplacian
from mvsub.numerics.arrays import Array, max_abs
from mvsub.numerics.factored import Factored, share_left_factor
from mvsub.numerics.proximal import singular_value_threshold, soft_threshold
from mvsub.numerics.subspaces import quick_polar

MU_MAX = 1e6
_COLUMNS_AT_ONCE = 16


@dataclass(frozen=True)
class Problem:
    """What stays fixed. `graphs` holds L_c, and then L_v if the decomposition is dual."""

    sigma: Array
    V: Array
    n_features: int
    Y: Array
    inverse_gram: Array  # (YYᵀ + I)⁻¹
    graphs: list[BlockLaplacian]
    lam: float
    alpha: float
    rho: float
    ridge: float
    tol: float
    latent: bool
    proximal: bool


@dataclass(frozen=True)
class Part:
    """Z_c with J_c and the multiplier Y₂, or Z_v with J_v and Y₃. J is None while it is zero."""

    Z: Factored
    J: Array | None
    multiplier: Factored


@dataclass(frozen=True)
class State:
    P: Array
    parts: list[Part]
    L: Array
    K: Array
    E: Array
    Y1: Array
    Y4: Array
    mu: float
    AZ_v: Array  # PᵀX·Z_v, which one iteration ends on and the next starts from


@dataclass(frozen=True)
class Projected:
    """A = PᵀX as its singular value decomposition W·diag(s)·Bᵀ."""

    W: Array
    s: Array
    B: Array

    @classmethod
    def of(cls, A: Array) -> "Projected":
        double = A.astype(np.float64, copy=False)
        squares, W = np.linalg.eigh(double @ double.T)
        s = np.sqrt(squares)
        return cls(*(M.astype(A.dtype, copy=False) for M in (W, s, double.T @ (W / s))))


def initial_state(problem: Problem, P: Array, mu: float) -> State:
    """Everything but P starts at zero."""
    p, n = problem.Y.shape
    zero = Factored.zeros(len(P), n, P.dtype)
    square, wide = np.zeros((p, p), P.dtype), np.zeros((p, n), P.dtype)
    parts = [Part(zero, None, zero) for _ in problem.graphs]
    return State(P, parts, L=square, K=square, E=wide, Y1=wide, Y4=square, mu=mu, AZ_v=wide)


def update_J(part: Part, mu: float) -> Array | None:
    """(16), (17): J = svt(Z + Y₂/μ, 1/μ)."""
    if mu * part.Z.norm_bound() + part.multiplier.norm_bound() <= 1:
        return None
    J = singular_value_threshold((part.Z + part.multiplier * (1 / mu)).dense(), 1 / mu)
    return J if J.any() else None


def update_Z(
    part: Part, A: Projected, F: Array, graph: BlockLaplacian, alpha: float, mu: float
) -> tuple[Part, Array]:
    """(18), (19): 2α·AᵀA·Z·L + (AᵀA + I)·Z = AᵀF + R with R = J − Y₂/μ. Also returns A·Z.

    Z differs from R only in the range of Aᵀ, so Z = R + B·D, and each row of BᵀZ solves a shifted
    Laplacian system. The multiplier's next value, Y₂ + μ(Z − J), is then μ·B·D.
    """
    J = update_J(part, mu)
    R = part.multiplier * (-1 / mu)
    if J is not None:
        R = Factored(None, J) + R
    BR = R.premultiplied(A.B.T)
    BZ = graph.solve(1 + A.s**2, 2 * alpha * A.s**2, (A.W * A.s).T @ F + BR)
    correction = Factored(A.B, BZ - BR)
    return Part(R + correction, J, correction * mu), (A.W * A.s) @ BZ


def update_L(problem: Problem, state: State, unexplained: Array) -> tuple[Array, Array]:
    """(20), (21): K = svt(L + Y₄/μ, 1/μ) and L = [(Y − AZ − E + Y₁/μ)Yᵀ + K − Y₄/μ](YYᵀ + I)⁻¹."""
    shift = state.Y4 / state.mu
    K = singular_value_threshold(state.L + shift, 1 / state.mu)
    return K, (unexplained @ problem.Y.T + K - shift) @ problem.inverse_gram


def update_P(problem: Problem, P: Array, Zs: list[Factored], T: Array) -> Array:
    """(23): P = polar((H + δI)⁻¹·M·Tᵀ), with δ·P added to M·Tᵀ in a proximal step.

    M = X(Z_c + Z_v), H = MMᵀ + 2α·X(Z_c·L_c·Z_cᵀ − Z_v·L_v·Z_vᵀ)Xᵀ and δ = ridge·‖M‖²/d. With
    M = S·C and H = S·G·Sᵀ, (H + δI)⁻¹S = S(G·SᵀS + δI)⁻¹ leaves a system of G's size.
    """
    Zs = share_left_factor(Zs)
    S = np.diag(problem.sigma) if Zs[0].left is None else problem.sigma[:, None] * Zs[0].left
    C = sum((Z.right for Z in Zs[1:]), Zs[0].right)
    # The system is nearly singular, so it is solved in double precision.
    S, G = S.astype(np.float64, copy=False), (C @ C.T).astype(np.float64, copy=False)
    StS = S.T @ S
    delta = problem.ridge * np.vdot(StS, G) / problem.n_features
    for sign, graph, Z in zip((1, -1), problem.graphs, Zs, strict=False):
        G += sign * 2 * problem.alpha * graph.quadratic_form(Z.right)
    system = G @ StS + delta * np.eye(len(G))
    if problem.proximal:
        solution = P + S @ np.linalg.solve(system, C @ T.T - G @ (S.T @ P))
    else:
        solution = S @ np.linalg.solve(system, C @ T.T)
    return quick_polar(solution, 1000 * float(np.finfo(P.dtype).eps)).astype(P.dtype, copy=False)


def step(problem: Problem, state: State) -> tuple[State, dict[str, float]]:
    """One iteration: the next state, and its residuals."""
    Y, mu, graphs = problem.Y, state.mu, problem.graphs
    dual = len(graphs) == 2
    A = Projected.of(state.P.T * problem.sigma)
    shift = state.Y1 / mu
    T = Y - state.L @ Y - state.E + shift

    class_part, AZ = update_Z(state.parts[0], A, T - state.AZ_v, graphs[0], problem.alpha, mu)
    parts = [class_part]
    if dual:
        view_part, AZ_v = update_Z(state.parts[1], A, T - AZ, graphs[1], problem.alpha, mu)
        parts.append(view_part)
        AZ += AZ_v
    rest = Y - AZ + shift
    K, L = update_L(problem, state, rest - state.E) if problem.latent else (state.K, state.L)
    rest -= L @ Y
    E = soft_threshold(rest, problem.lam / mu)  # (22)
    T = rest + AZ - E
    P = update_P(problem, state.P, [part.Z for part in parts], T)

    AZs = [part.Z.premultiplied(P.T * problem.sigma) for part in parts]
    AZ_v = AZs[1] if dual else state.AZ_v
    gap = T - shift - AZs[0] - AZ_v
    Y1, Y4 = state.Y1 + mu * gap, state.Y4 + mu * (L - K)
    constraint = max_abs(gap)
    residual = max(constraint, max_abs(L - K))
    for part in parts:
        residual = _raised_by_split(residual, part, problem)
    new = State(P, parts, L, K, E, Y1, Y4, min(problem.rho * mu, MU_MAX), AZ_v)
    return new, {"residual": residual, "constraint": constraint}


def _raised_by_split(residual: float, part: Part, problem: Problem) -> float:
    """The larger of `residual` and the largest entry of the n×n matrix Z − J.

    Columns are expanded a few at a time, longest first. The first few give a good estimate from
    below, so the rest are looked at only while the answer would stop the solver.
    """
    gap = part.Z if part.J is None else Factored(None, part.Z.dense() - part.J)
    lengths = np.sqrt(gap.n_bases * np.einsum("ij,ij->j", gap.right, gap.right))
    order = np.argsort(-lengths)
    for start in range(0, len(order), _COLUMNS_AT_ONCE):
        if lengths[order[start]] <= residual or (start and residual >= problem.tol):
            break
        columns = gap.columns(order[start : start + _COLUMNS_AT_ONCE])
        residual = max(residual, max_abs(problem.V @ columns))
    return residual
