"""Anchors shared by all views: the solver of FPMVS-CAG and IMVC-CBG. Samples are rows.

Both minimise Σ_v a_v²·‖O_v(X_v − ZAᵀW_vᵀ)‖² + λ‖Z‖², where W_v (d_v×k) and A (k×m) are
orthonormal, a and the rows of Z (n×m) are on the simplex, and O_v keeps the samples that have view
v. The rows of X_v that are absent must be zero. FPMVS-CAG has complete views, m = k and λ = 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import row_norms

from mvsub.numerics.arrays import Array, Mask, Matrix
from mvsub.numerics.proximal import project_rows_to_simplex
from mvsub.numerics.subspaces import left_singular_basis, quick_polar
from mvsub.numerics.weights import power_weights


@dataclass
class State:
    """The unknowns, and each view's ‖X_v‖² and X_vᵀZ, through which all but Z see the data."""

    W: list[Array]
    A: Array
    Z: Array
    a: Array
    sizes: Array
    sums: list[Array]


def start(Xs: Sequence[Matrix], k: int, n_anchors: int) -> State:
    """The authors' start: the first m samples are the anchors, seen in their first k features."""
    Z = np.eye(Xs[0].shape[0], n_anchors)
    return State(
        W=[np.eye(X.shape[1], k) for X in Xs],
        A=np.zeros((k, n_anchors)),
        Z=Z,
        a=np.full(len(Xs), 1 / len(Xs)),
        sizes=np.array([row_norms(X, squared=True).sum() for X in Xs]),
        sums=[X.T @ Z for X in Xs],
    )


def update_W(state: State) -> list[Array]:
    """W_v = polar(X_vᵀZAᵀ)."""
    return [quick_polar(sums @ state.A.T) for sums in state.sums]


def update_A(state: State) -> Array:
    """A = polar(Σ_v a_v²·W_vᵀX_vᵀZ)."""
    terms = zip(state.a, state.W, state.sums, strict=True)
    return quick_polar(np.sum([a**2 * W.T @ sums for a, W, sums in terms], axis=0))


def update_Z(state: State, Xs: Sequence[Matrix], present: Mask, lam: float, c: Array) -> Array:
    """z_i = the projection of Σ_v c_v·AᵀW_vᵀx_vi / (Σ_v a_v²·o_vi + λ) on the simplex.

    With c = a² it is the minimiser, provided that m ≤ k ≤ d_v.
    """
    pull = sum(X @ (weight * W) for weight, X, W in zip(c, Xs, state.W, strict=True))
    return project_rows_to_simplex(pull @ state.A / (present @ state.a**2 + lam)[:, None])


def view_losses(state: State, present: Mask) -> Array:
    """‖O_v(X_v − ZAᵀW_vᵀ)‖² for each view, without forming the residual."""
    losses = state.sizes.copy()
    for v, (W, sums) in enumerate(zip(state.W, state.sums, strict=True)):
        anchors, Z = W @ state.A, state.Z[present[:, v]]
        losses[v] += np.vdot(anchors @ (Z.T @ Z) - 2 * sums, anchors)
    return np.maximum(losses, 0)


def step(
    state: State, Xs: Sequence[Matrix], present: Mask, lam: float, *, weigh_views: bool = True
) -> dict[str, float]:
    """Update W, A, Z and a. Unless `weigh_views`, the numerator of the Z step lacks the a_v²."""
    if state.A.any():
        state.W = update_W(state)
    state.A = update_A(state)
    state.Z = update_Z(state, Xs, present, lam, state.a**2 if weigh_views else np.ones(len(Xs)))
    state.sums = [X.T @ state.Z for X in Xs]
    losses = view_losses(state, present)
    state.a = power_weights(losses, 2)
    return {"objective": state.a**2 @ losses + lam * np.vdot(state.Z, state.Z)}


def embedding(state: State) -> Array:
    """The k leading left singular vectors of Z."""
    return left_singular_basis(state.Z)[:, : len(state.A)]
