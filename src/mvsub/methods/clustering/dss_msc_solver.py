"""The ADMM loop of DSS-MSC. Samples are columns."""

import math
from collections.abc import Sequence

from mvsub.methods.clustering import dss_msc_span as span
from mvsub.methods.clustering import dss_msc_updates as updates
from mvsub.methods.clustering.dss_msc_state import State
from mvsub.numerics.arrays import Array, Matrix
from mvsub.numerics.iteration import History, Trace, iterate
from mvsub.numerics.row_space import row_space_coordinates

_GROWTH, _LARGEST_MU = 1.5, 1e6
_NEARLY_FEASIBLE = 0.05


def solve(
    Xs: Sequence[Matrix],
    H: Array,
    Hs: Sequence[Array],
    *,
    lam: float = 0.1,
    beta: float = 0.001,
    max_iter: int = 100,
    tol: float = 1e-6,
    change_tol: float = 0.0,
    dtype: str = "float64",
) -> tuple[State, Trace]:
    """Solve problem (6) for d_v×n views with unit columns, dense or sparse, from H and the H_v.

    An H without rows leaves out Z, and H_v without rows leave out the Z_v. The defaults are the
    authors' program.
    """
    state = span.smallest_state([row_space_coordinates(X.T) for X in Xs], H, Hs, dtype)

    def converged(history: History) -> bool:
        residual, change = history["residual"][-1], history["change"][-1]
        # While the residual is large, the coefficients may only be waiting for μ to grow.
        settled = change < change_tol and residual < _NEARLY_FEASIBLE
        return state.span is None and (residual < tol or settled)

    trace = iterate(lambda: step(state, lam, beta), max_iter, converged)
    if state.span is not None:
        span.leave_span(state, state.span)
    return state, trace


def step(state: State, lam: float, beta: float) -> dict[str, float]:
    """One iteration, in the order of the authors' program."""
    next_mu = min(_GROWTH * state.mu, _LARGEST_MU)
    decay = state.mu / next_mu
    square_residuals = update_views(state, lam / state.mu, beta / state.mu, decay)
    if state.n_shared:
        square_residuals.append(updates.update_shared_coefficients(state, decay))
    change = updates.refresh_complements(state)
    if state.n_shared:
        updates.update_shared_representation(state)
    residuals = [updates.update_multipliers(view, state.span, decay) for view in state.views]
    if state.span is None:  # in a span, measuring the n×n residuals would cost more than the step
        residuals += square_residuals
    state.mu = next_mu
    return {"residual": max(residuals), "change": change}


def update_views(state: State, t_errors: float, t_sparse: float, decay: float) -> list[float]:
    """P_v, H_v, Q_v, Z_v and E_v of each view; returns the residuals of Z_v = Q_v."""

    def update_coefficients(t: float) -> list[float]:
        views = state.views if state.n_specific else []
        return [updates.update_specific_coefficients(state, view, t, decay) for view in views]

    if state.span is not None and not span.sparse_parts_vanish(state, state.span, t_sparse):
        span.leave_span(state, state.span)
    for view in state.views:
        updates.update_projection(view, state.accuracy)
        if state.n_specific:
            updates.update_specific_representation(state, view)
    if state.span is not None:
        update_coefficients(math.inf)
        if span.errors_vanish(state, state.span, t_errors):
            span.keep_coefficients(state, state.span, decay)
            return []
        span.leave_span(state, state.span)
    residuals = update_coefficients(t_sparse)
    for view in state.views:
        updates.update_errors(view, t_errors)
    return residuals
