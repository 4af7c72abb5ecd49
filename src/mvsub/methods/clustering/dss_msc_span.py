"""DSS-MSC's first iterations, in fewer dimensions than samples.

While μ is small, shrinkage leaves every Q_v and E at zero. All other steps commute with a rotation
of the samples, and keep each variable in the span of the rows of H and the X_v. With a basis S of
that span (r×n), the solver can hold B·Sᵀ for B and S·Z·Sᵀ for Z, and its iterates are the same.
"""

from collections.abc import Sequence

import numpy as np

from mvsub.methods.clustering.dss_msc_state import State, initial_state, new_threshold
from mvsub.numerics.arrays import Array, max_abs
from mvsub.numerics.latent_solves import Complement


def smallest_state(Xs: Sequence[Array], H: Array, Hs: Sequence[Array], dtype: str) -> State:
    """The initial state, in the span's coordinates if they are at most half as many."""
    if 2 * (len(H) + sum(map(len, Xs))) > H.shape[1]:
        return initial_state(Xs, H, Hs, dtype)
    # The starting H_v act only through H_v·X_vᵀ, so the span need not hold them.
    basis = np.linalg.qr(np.vstack([*Xs, H]).T)[0]
    state = initial_state([X @ basis for X in Xs], H @ basis, [Hv @ basis for Hv in Hs], dtype)
    state.span = np.ascontiguousarray(basis.T, dtype=dtype)
    return state


def sparse_parts_vanish(state: State, S: Array, t: float) -> bool:
    """Whether every entry of each Z_v + U³ is within t, so that the Q_v are zero."""
    for view in state.views:
        half = (view.Z + view.U3) @ S
        # No entry exceeds its column's norm, so only long columns need forming.
        long = half[:, np.linalg.norm(half, axis=0) > t]
        if long.size and max_abs(S.T @ long) > t:
            return False
    return True


def errors_vanish(state: State, S: Array, t: float) -> bool:
    """Whether every column that the E step would shrink is within t."""
    inputs = (view.error_input() for view in state.views)
    return all(np.linalg.norm(G) <= t or np.linalg.norm(G @ S, axis=0).max() <= t for G in inputs)


def leave_span(state: State, S: Array) -> None:
    """Give every variable its n columns."""
    r, n = S.shape

    def square(A: Array) -> Array:
        return S.T @ (A @ S)

    for view in state.views:
        for name in ("X", "B", "PX", "E1", "E2", "U1", "U2", "BT"):
            setattr(view, name, getattr(view, name) @ S)
        view.Z, view.U3 = square(view.Z), square(view.U3)
        T = square(view.complement.T - np.eye(r, dtype=S.dtype))
        T[np.diag_indices(n)] += 1
        view.complement = Complement(T)
    state.Z, state.Uz, state.scratch = square(state.Z), square(state.Uz), np.empty((n, n), S.dtype)
    state.threshold, state.span = new_threshold(S.dtype), None
