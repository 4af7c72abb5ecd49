"""The iteration of CLRS, as its authors' program runs it.

Samples are columns, and X = UΣRᵀ. Every update of Z_v (n×n_v) but the thresholding acts on RᵀZ_v
alone. That part is held as a matrix, and the rest, which the random start leaves, as `HiddenRows`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from mvsub.methods.recognition.view_ridge import ViewRidge
from mvsub.numerics.arrays import Array, Indices, max_abs
from mvsub.numerics.iteration import Trace, iterate
from mvsub.numerics.partitions import Partition
from mvsub.numerics.proximal import shrink_columns, soft_threshold
from mvsub.numerics.solves import inverse_positive, shifted_gram
from mvsub.numerics.subspaces import left_singular_basis, truncated_svd

_MU_MAX = 1e7
# The eigenvalues of M = 2H − 11ᵀ/n + 1e-3·I, in the order of `Data.eigenparts`.
_M_EIGENVALUES = (1.001, 2.001, 0.001)


@dataclass(frozen=True)
class HiddenRows:
    """Rows known by their Gram matrix alone, which is level·I + plusᵀ·plus − minusᵀ·minus."""

    level: float
    plus: Array
    minus: Array


def coded_threshold(
    A: Array, t: float, hidden: HiddenRows | None = None
) -> tuple[Array, HiddenRows]:
    """svt′([A; hidden], t): the rows that correspond to A, and the others.

    svt′ is singular value thresholding as the CLRS program codes it. Of the singular values above
    t, the first becomes σ₁ − t and all others become −t. It multiplies a matrix on the right by a
    function of its Gram matrix, so rows that are never looked at need only be known by theirs.
    """
    none = A[:0]
    hidden = hidden or HiddenRows(0, none, none)
    squares, V = _eigenpairs(A, hidden, t)
    kept = squares > t * t
    if not kept.any():
        return np.zeros_like(A), HiddenRows(0, none, none)
    sigma = np.sqrt(squares[kept])
    # All of them become −t, and the first then gains σ₁.
    root, first = V[:, -len(sigma) :] * np.sqrt(t / sigma), V[:, -1:].T
    if root.shape[1] * (4 * len(A) - len(root)) < 2 * A.size:
        J = (A @ first.T) @ first - (A @ root) @ root.T
    else:
        J = A @ (first.T @ first - root @ root.T)
    return J, HiddenRows(
        t * t, (sigma[-1] - t) * first, np.vstack([t * first, t * V[:, ~kept].T, J])
    )


def _eigenpairs(A: Array, hidden: HiddenRows, t: float) -> tuple[Array, Array]:
    """Eigenpairs of the Gram matrix of [A; hidden], ascending.

    If all the rows span a small subspace, only the pairs inside it are returned. The others have
    the eigenvalue `level`, which is above t², and do not act on A.
    """
    plus, minus = np.vstack([A, hidden.plus]), hidden.minus
    basis = None
    if hidden.level > t * t and len(plus) + len(minus) < 0.7 * A.shape[1]:
        basis, T = linalg.qr(np.vstack([plus, minus]).T, mode="economic", check_finite=False)
        plus, minus = np.vsplit(T.T, [len(plus)])
    squares, V = linalg.eigh(plus.T @ plus - minus.T @ minus, driver="evd", check_finite=False)
    return squares + hidden.level, V if basis is None else basis @ V


class Data:
    """X = UΣRᵀ and the classes."""

    def __init__(self, Xs: list[Array], labels: Indices) -> None:
        self.X, self.classes = np.hstack(Xs), Partition(labels)
        self.U, self.sigma, self.R = truncated_svd(self.X)
        self.XR = self.U * self.sigma

    def eigenparts(self, Z: Array) -> tuple[Array, Array, Array]:
        """Z split over the eigenspaces of M: the mean column, between and within the classes."""
        mean, averaged = Z.mean(axis=1, keepdims=True), self.classes.averaged(Z)
        return mean, averaged - mean, Z - averaged


class View:
    """The iterates of one view. `anchor` is J_v − F_v/μ; it, Z and F are in the basis R.

    The first iteration overwrites Z and F before it reads them.
    """

    Z: Array
    F: Array

    def __init__(self, data: Data, X: Array, start: Sequence[Array], PtX: Array, mu: float) -> None:
        Z, F, self.P, self.G, self.Y, self.E, self.Q = start
        self.ridge = ViewRidge(X)
        self.projected: Array = self.P.T @ X
        self.CZ, F = PtX @ Z, F / mu
        # Only the random F_v reaches outside the row space, so only this J_v is needed in full.
        anchor = coded_threshold(Z + F, 1 / mu)[0] - F
        self.anchor = data.R.T @ anchor
        self.hidden = HiddenRows(0, anchor, self.anchor)


@dataclass
class State:
    """The common projection, its thresholded copy K with the multiplier R, and the views."""

    P: Array
    K: Array
    R: Array
    views: list[View]


def random_start(
    Xs: list[Array], p: int, rng: np.random.RandomState
) -> tuple[Array, Iterator[list[Array]]]:
    """P, and for one view at a time (Z_v, F_v, P_v, G_v, Y_v, E_v, Q_v): uniform in (0, 1)."""
    d, sizes = len(Xs[0]), [X_v.shape[1] for X_v in Xs]
    shapes = ([(sum(sizes), n_v)] * 2 + [(d, p)] * 3 + [(p, n_v)] * 2 for n_v in sizes)
    return rng.random((d, p)), ([rng.rand(*shape) for shape in view] for view in shapes)


def update_J(v: View, mu: float) -> None:
    """J_v = svt′(Z_v + F_v/μ, 1/μ)."""
    shift = v.F / mu
    J, v.hidden = coded_threshold(v.Z + shift, 1 / mu, v.hidden)
    v.anchor = J - shift


def update_view(v: View, P: Array, C: Array, inverse: Array, lam: float, mu: float) -> None:
    """With C = PᵀX and `inverse` = (CCᵀ + I)⁻¹, these in turn and then the view's multipliers:

    Z_v = (CᵀC + I)⁻¹[Cᵀ(P_vᵀX_v − E_v + Q_v/μ) + J_v − F_v/μ]
    E_v = colshrink(P_vᵀX_v − CZ_v + Q_v/μ, λ/μ)
    G_v = soft(P_v − P + Y_v/μ, λ/μ)
    P_v = (X_vX_vᵀ + I)⁻¹[X_v(CZ_v − E_v − Q_v/μ)ᵀ + P + G_v − Y_v/μ]
    """
    target = v.projected - v.E + v.Q / mu
    D = inverse @ (target - C @ v.anchor)  # Z_v = anchor + CᵀD
    CZ = target - D
    v.E = shrink_columns(v.projected - CZ + v.Q / mu, lam / mu)
    v.G = soft_threshold(v.P - P + v.Y / mu, lam / mu)
    v.P, v.projected = v.ridge.solve(CZ - v.E - v.Q / mu, P + v.G - v.Y / mu)
    v.F = C.T @ (mu * D)
    v.Q = v.Q + mu * (v.projected - CZ - v.E)
    v.Y = v.Y + mu * (v.P - P - v.G)


def update_Z(data: Data, views: list[View], C: Array, gamma: float) -> None:
    """Solve Z + γCᵀC·Z·M = Ω, where Ω = [Z_v − F_v/μ] equals the anchors side by side.

    On the eigenspace of M with eigenvalue b, CZ = (I + γb·CCᵀ)⁻¹CΩ; then Z = Ω − γCᵀ·CZM.
    """
    Omega = np.hstack([v.anchor for v in views])
    a, W = np.linalg.eigh(C @ C.T)
    a, C = np.maximum(a, 0)[:, None], W.T @ C
    parts = zip(_M_EIGENVALUES, data.eigenparts(C @ Omega), strict=True)
    CZM = sum(b / (1 + gamma * a * b) * part for b, part in parts)
    Z = Omega - C.T @ (gamma * CZM)
    ends = np.cumsum([v.anchor.shape[1] for v in views])
    for v, Z_v in zip(views, np.hsplit(Z, ends[:-1]), strict=True):
        v.Z = Z_v


def update_P(data: Data, s: State, low_rank: bool, gamma: float, mu: float) -> Array:
    """P = basis(T⁻¹B), where κ is 1 with the low-rank constraint and 0 without, and

    T = γ·XZMZᵀXᵀ + μ·XZZᵀXᵀ + μ(1 + κ + V²)·I
    B = Σ_v {μ(P_v − G_v) − Y_v + XZ_v[Q_v + μ(P_vᵀX_v − E_v)]ᵀ} + κ(μK + R)
    """
    B = mu * s.K + s.R + sum(mu * (v.P - v.G) - v.Y for v in s.views)
    B += data.XR @ sum(v.Z @ (v.Q + mu * (v.projected - v.E)).T for v in s.views)
    Z = np.hstack([v.Z for v in s.views])
    sums = data.classes.sums(Z)
    total = sums.sum(axis=1)
    between = 2 * (sums / data.classes.sizes) @ sums.T - np.outer(total, total) / Z.shape[1]
    T = (gamma * between + (1e-3 * gamma + mu) * (Z @ Z.T)) * np.outer(data.sigma, data.sigma)
    shift, inside = mu * (1 + low_rank + len(s.views) ** 2), data.U.T @ B
    # Outside the column space of X, T is the multiple `shift` of the identity.
    T[np.diag_indices_from(T)] += shift
    solution = data.U @ np.linalg.solve(T, inside)
    if len(T) < len(B):
        solution += (B - data.U @ inside) / shift
    return left_singular_basis(solution)


def largest_residual(s: State) -> float:
    """The largest entry of P_vᵀX_v − PᵀXZ_v − E_v and P_v − P − G_v over the views."""
    gaps = [gap for v in s.views for gap in (v.projected - v.CZ - v.E, v.P - s.P - v.G)]
    return float(np.max([max_abs(gap) for gap in gaps]))


def solve_clrs(
    Xs: list[Array],
    labels: Indices,
    start: tuple[Array, Iterable[Sequence[Array]]],
    *,
    low_rank: bool,
    gamma: float,
    lam: float,
    mu: float,
    rho: float,
    max_iter: int,
) -> tuple[Array, Trace]:
    """The last finite P, for one d×n_v matrix per view and the labels of the views in turn.

    An iteration opens with the update of P, so the rest of the last one cannot change the result.
    A step here therefore finishes the previous iteration and then updates P.
    """
    data, P = Data(Xs, labels), start[0]
    C, PtX = P.T @ data.XR, P.T @ data.X
    views = [View(data, X_v, own, PtX, mu) for X_v, own in zip(Xs, start[1], strict=True)]
    s, done = State(P, np.zeros_like(P), np.zeros_like(P), views), 0

    def finish_iteration() -> None:
        inverse = inverse_positive(shifted_gram(C))
        for v in views:
            if done > 1:
                update_J(v, mu)
            update_view(v, s.P, C, inverse, lam, mu)
        update_Z(data, views, C, gamma)
        if low_rank:
            s.K = coded_threshold(s.P - s.R / mu, 1 / mu)[0]
            s.R = s.R + mu * (s.P - s.K)

    def step() -> dict[str, float]:
        nonlocal P, C, mu, done
        if done > 0:
            finish_iteration()
            mu = min(rho * mu, _MU_MAX)
            s.P = update_P(data, s, low_rank, gamma, mu)
            C = s.P.T @ data.XR
            for v in views:
                v.CZ = C @ v.Z
        residual = largest_residual(s)
        if np.isfinite(residual):
            P, done = s.P, done + 1
        return {"residual": residual}

    trace = iterate(step, max_iter, lambda history: False)
    return P, trace
