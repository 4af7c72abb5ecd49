"""The updates of DSS-MSC, with the paper's symbols and equation numbers. Samples are columns.

B_v = [H; H_v] and T_v = I − Z − Z_v, and each U is a multiplier Y divided by μ. `decay` is this
iteration's μ over the next one's.
"""

import math
from collections.abc import Iterator

import numpy as np

from mvsub.methods.clustering.dss_msc_state import State, ViewState
from mvsub.numerics.arrays import Array, max_row_sum, row_blocks
from mvsub.numerics.latent_solves import Complement, Term, solve_latent
from mvsub.numerics.proximal import shrink_columns
from mvsub.numerics.solves import inverse_positive, shifted_gram, woodbury_solve
from mvsub.numerics.subspaces import quick_polar

_RIDGE = 1e-8  # the authors add it to the H_v, Z and H systems


def update_projection(view: ViewState, accuracy: float) -> None:
    """(9): P_v = polar((B_v + E¹ − U¹)·X_vᵀ). Only P_v·X_v is ever needed."""
    P = quick_polar(((view.B + view.E1 - view.U1) @ view.X.T).astype(np.float64), accuracy)
    view.PX = P.astype(view.X.dtype) @ view.X


def update_specific_representation(state: State, view: ViewState) -> None:
    """(12): H_v = (P_vX_v − E¹ + U¹ + (E² − U²)·T_vᵀ)·(I + T_vT_vᵀ)⁻¹, in the specific rows."""
    rows = slice(state.n_shared, None)
    A, term = _latent_problem(view, rows)
    error = state.slack * float(np.linalg.norm(view.B))
    view.B[rows] = solve_latent(A, [term], 1 + _RIDGE, view.B[rows], state.accuracy, error)


def update_specific_coefficients(state: State, view: ViewState, t: float, decay: float) -> float:
    """The steps of Q_v, Z_v and Y³ in one; returns the residual of Z_v = Q_v.

    Q_v = soft(Z_v + U³, t) with a zero diagonal, and then
    Z_v = (B_vᵀB_v + I)⁻¹·(B_vᵀ(B_v − B_vZ − E² + U²) + Q_v − U³).
    By Woodbury's identity that is Q_v − U³ + B_vᵀG. So U³ + Z_v − Q_v, the next multiplier, is
    B_vᵀG, and Q_v is never stored.
    """
    B, Zv, U3, F = view.B, view.Z, view.U3, view.E2 - view.U2
    diagonal, misfit = -U3.diagonal(), B - F
    for rows, work in _workspaces(state):
        np.add(Zv[rows], U3[rows], out=work)
        Zv[rows] -= work.clip(-t, t, out=work)
        np.fill_diagonal(Zv[rows, rows], diagonal[rows])
        misfit -= B[:, rows] @ np.add(state.Z[rows], Zv[rows], out=work)
    G = _woodbury_weights(B, misfit, 1.0)
    view.BT = F + G
    residual = 0.0
    for rows, work in _workspaces(state):
        Zv[rows] += np.matmul(B.T[rows], G, out=work)
        U3[rows] -= work
        residual = max(residual, max_row_sum(U3[rows]))
        np.multiply(work, decay, out=U3[rows])
    return residual


def update_errors(view: ViewState, t: float) -> None:
    """[E¹; E²] = the stacked columns of [P_vX_v − B_v + U¹; B_vT_v + U²], shrunk by t."""
    view.E1, view.E2 = np.split(shrink_columns(view.error_input(), t), 2)


def update_shared_coefficients(state: State, decay: float) -> float:
    """The steps of J, Z and Y_z in one; returns the residual of Z = J.

    J = svt(Z + U_z, 1/μ), and then
    Z = (I + Σ_v B_vᵀB_v)⁻¹·(J − U_z + Σ_v B_vᵀ(B_v − B_vZ_v − E² + U²)).
    The sum of Gram matrices is that of B = [√V·H; H_1; …; H_V], so Woodbury's identity applies.
    """
    views, D, shift = state.views, state.n_shared, 1 + _RIDGE
    root = len(views) ** 0.5
    J = state.threshold(np.add(state.Z, state.Uz, out=state.scratch), 1 / state.mu)
    Z, fall = state.Z, state.scratch
    for rows in row_blocks(Z):
        fall[rows] = Z[rows]
        np.subtract(J[rows], state.Uz[rows], out=Z[rows])
        Z[rows] /= shift
        fall[rows] -= Z[rows]
    # Each B_vT_v is known for the old Z, so one product with Z's change serves all the views.
    B = np.vstack([root * state.H, *(view.B[D:] for view in views)])
    bounds = np.cumsum([D, *(len(view.B) - D for view in views[:-1])])
    shared_rise, *rises = np.split(B @ fall, bounds)
    Fs = [view.E2 - view.U2 for view in views]
    misfits = [
        view.BT - F + np.vstack([shared_rise / root, rise])
        for view, F, rise in zip(views, Fs, rises, strict=True)
    ]
    shared_misfit = np.sum([misfit[:D] for misfit in misfits], axis=0) / root
    G = _woodbury_weights(B, np.vstack([shared_misfit, *(m[D:] for m in misfits)]), shift)
    Z += np.matmul(B.T, G, out=state.scratch)

    # B·BᵀG is the misfit less shift·G, which gives each B_vT_v without a large product.
    shared_fit = (shared_misfit - shift * G[:D]) / root
    for view, F, misfit, Gv in zip(views, Fs, misfits, np.split(G, bounds)[1:], strict=True):
        view.BT = F + np.vstack([misfit[:D] - shared_fit, shift * Gv])
    residual = 0.0
    for rows, R in _workspaces(state):
        state.Uz[rows] += np.subtract(Z[rows], J[rows], out=R)
        state.Uz[rows] *= decay
        residual = max(residual, max_row_sum(R))
    return residual


def refresh_complements(state: State) -> float:
    """Form each T_v; returns how much the Z + Z_v have changed, relative to their size."""
    change = size = 0.0
    for rows, new in _workspaces(state):
        negated = -state.Z[rows]
        for view in state.views:
            old = view.complement.T[rows]
            np.subtract(negated, view.Z[rows], out=new)
            size += float(np.vdot(new, new))
            np.fill_diagonal(new[:, rows], new[:, rows].diagonal() + 1)
            old -= new
            change += float(np.vdot(old, old))
            old[:] = new
    for view in state.views:
        view.complement = Complement(view.complement.T)
    return (change / size) ** 0.5 if size else 0.0


def update_shared_representation(state: State) -> None:
    """(26): H = Σ_v (P_vX_v − E¹ + U¹ + (E² − U²)·T_vᵀ)·(Σ_v (I + T_vT_vᵀ))⁻¹, shared rows."""
    rows = slice(state.n_shared)
    As, terms = zip(*(_latent_problem(view, rows) for view in state.views), strict=True)
    error = state.slack * math.hypot(*(np.linalg.norm(view.B) for view in state.views))
    H = solve_latent(np.sum(As, axis=0), terms, len(terms) + _RIDGE, state.H, state.accuracy, error)
    for view in state.views:
        view.B[rows] = H
        view.BT[rows] = H @ view.complement.T


def update_multipliers(view: ViewState, span: Array | None, decay: float) -> float:
    """(27): Y¹ += μ(P_vX_v − B_v − E¹) and Y² += μ(B_vT_v − E²); returns the larger residual."""
    R1, R2 = view.PX - view.B - view.E1, view.BT - view.E2
    view.U1, view.U2 = decay * (view.U1 + R1), decay * (view.U2 + R2)
    return max(max_row_sum(view.restored(R if span is None else R @ span)) for R in (R1, R2))


def _latent_problem(view: ViewState, rows: slice) -> tuple[Array, Term]:
    """What the two constraints want these rows of B_v and of B_vT_v to be."""
    A = view.PX[rows] - view.E1[rows] + view.U1[rows]
    return A, Term(view.complement, view.E2[rows] - view.U2[rows], view.BT[rows])


def _woodbury_weights(B: Array, misfit: Array, shift: float) -> Array:
    """G = (BBᵀ + shift·I)⁻¹·misfit. The Gram matrix is ill-conditioned for single precision."""
    double = B.astype(np.float64, copy=False)
    if B.shape[0] > 1.5 * B.shape[1]:
        return woodbury_solve(double.T, misfit, shift).astype(B.dtype, copy=False)
    return inverse_positive(shifted_gram(double, shift)).astype(B.dtype, copy=False) @ misfit


def _workspaces(state: State) -> Iterator[tuple[slice, Array]]:
    """Blocks of the n×n matrices' rows, each with room for as many: always the same, so cached."""
    for rows in row_blocks(state.Z):
        yield rows, state.scratch[: rows.stop - rows.start]
