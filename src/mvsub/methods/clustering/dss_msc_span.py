"""DSS-MSC's first iterations, in fewer dimensions than samples.

While μ is small, shrinkage leaves every Q_v and E at zero. All other steps commute with a rotation
of the samples, and keep each variable in the span of the rows of H and the X_v. With a basis S of
that span (r×n), the solver can hold B·Sᵀ for B and S·Z·Sᵀ for Z, and its iterates are the same.
Z_v and U³ have low rank meanwhile, so their entries are checked through thin factors.
"""

from collections.abc import Sequence

import numpy as np

from mvsub.methods.clustering.dss_msc_state import State, initial_state, new_threshold
from mvsub.numerics.arrays import Array, max_abs
from mvsub.numerics.latent_solves import Complement
from mvsub.numerics.thin_product import ThinProduct


def smallest_state(Xs: Sequence[Array], H: Array, Hs: Sequence[Array], dtype: str) -> State:
    """The initial state, in the span's coordinates if they are at most half as many."""
    if 2 * (len(H) + sum(map(len, Xs))) > H.shape[1]:
        return initial_state(Xs, H, Hs, dtype)
    # The starting H_v act only through H_v·X_vᵀ, so the span need not hold them.
    basis = np.linalg.qr(np.vstack([*Xs, H]).T)[0]
    state = initial_state([X @ basis for X in Xs], H @ basis, [Hv @ basis for Hv in Hs], dtype)
    state.span = np.ascontiguousarray(basis.T, dtype=dtype)
    return state


def keep_coefficients(state: State, S: Array, decay: float) -> None:
    """Repeat the last Z_v step on the factors: with Q_v = 0, Z_v = B_vᵀG − U³, U³ = decay·B_vᵀG."""
    for view in state.views if state.n_specific else []:
        Bt, G = (view.B @ S).T, (view.BT + view.U2) @ S
        view.full_Z = ThinProduct(Bt, G)
        if view.full_U3 is not None:
            negated = ThinProduct(view.full_U3.left, -view.full_U3.right)
            view.full_Z = ThinProduct.sum(view.full_Z, negated)
        view.full_U3 = ThinProduct(Bt, decay * G)


def sparse_parts_vanish(state: State, S: Array, t: float) -> bool:
    """Whether each Z_v + U³ is within t off its diagonal, so that the Q_v are zero."""
    for view in state.views:
        if view.full_Z is None or view.full_U3 is None or np.linalg.norm(view.Z + view.U3) <= t:
            continue
        left, right = view.full_Z.left, view.full_Z.right.copy()
        right[: len(view.B)] += view.full_U3.right  # U³ has the first left factor of Z_v
        # No entry exceeds its column's norm, so only long columns need forming.
        long = np.flatnonzero(np.einsum("ij,ij->j", left.T @ left @ right, right) > t * t)
        columns = left @ right[:, long]
        columns[long, np.arange(len(long))] = 0
        if long.size and max_abs(columns) > t:
            return False
    return True


def errors_vanish(state: State, S: Array, t: float) -> bool:
    """Whether every column that the E step would shrink is within t."""
    inputs = (view.error_input() for view in state.views)
    return all(np.linalg.norm(G) <= t or np.linalg.norm(G @ S, axis=0).max() <= t for G in inputs)


def leave_span(state: State, S: Array) -> None:
    """Give every variable its n columns. Z_v and U³ go back to where they were last kept."""
    n = S.shape[1]

    def formed(A: ThinProduct | None) -> Array:
        return np.zeros((n, n), S.dtype) if A is None else A.dense()

    state.Z, state.Uz = S.T @ (state.Z @ S), S.T @ (state.Uz @ S)
    shared_complement = np.eye(n, dtype=S.dtype) - state.Z
    for view in state.views:
        for name in ("X", "B", "PX", "E1", "E2", "U1", "U2", "BT"):
            setattr(view, name, getattr(view, name) @ S)
        view.Z, view.U3 = formed(view.full_Z), formed(view.full_U3)
        view.full_Z = view.full_U3 = None
        view.complement = Complement(shared_complement - view.Z)
    state.scratch, state.threshold, state.span = shared_complement, new_threshold(S.dtype), None
