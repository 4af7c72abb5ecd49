"""The iteration of LRCS, as its authors' program runs it.

Samples are columns, A = blockdiag(X₁, …, X_V) and B = [X; …; X]/V; neither is formed in the loop.
The columns of Z lie in the row space of X = UΣRᵀ, and are held in the basis R. The multiplier of
Z = J is always μCᵀD for two matrices of p rows, so Z is held as factors of rank 2p + rank(J).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse
from scipy.linalg import block_diag
from scipy.sparse.linalg import aslinearoperator, eigsh

from mvsub.methods.recognition.ordering import view_columns
from mvsub.methods.recognition.view_ridge import ViewRidge
from mvsub.numerics.arrays import Array, max_abs
from mvsub.numerics.iteration import Trace, iterate, residual_below
from mvsub.numerics.proximal import clip_columns, singular_value_threshold, soft_threshold
from mvsub.numerics.solves import inverse_positive, shifted_gram, solve_low_rank_update
from mvsub.numerics.subspaces import (
    column_signs,
    leading_eigenpairs,
    left_singular_basis,
    truncated_svd,
)
from mvsub.numerics.thin_product import ThinProduct, threshold_product

_MU_MAX = 1e6


class Data:
    """The views, and what the iterations need of them."""

    def __init__(self, Xs: list[Array], dtype: DTypeLike = np.float64) -> None:
        self.V, self.columns = len(Xs), view_columns(Xs)
        self.ridges = [ViewRidge(X_v, dtype) for X_v in Xs]
        U, sigma, self.R = truncated_svd(np.hstack(Xs))
        self.B_block = (U * sigma / self.V).astype(dtype)

    def blocks(self, P: Array) -> Array:
        """The V blocks of a Vd×p matrix, as a V×d×p view."""
        return P.reshape(self.V, -1, P.shape[1])


@dataclass
class State:
    """The iterates. Each multiplier is held divided by μ."""

    P_s: Array
    P_c: Array
    G: Array
    E: Array
    Y1: Array
    Y2: Array
    Y3: ThinProduct
    Y4: Array
    T: Array  # P_sᵀA − E + Y₁/μ
    projected: Array  # P_sᵀA
    C: Array  # P_cᵀB
    Z: ThinProduct  # its right factor ends with that of Y₃
    Z_gram: Array  # Z.right·Z.rightᵀ
    BY3_left: Array  # a block of B times Y3.left
    mu: float
    first: bool = True


def principal_start(Xs: list[Array], p: int) -> Array:
    """The p leading principal directions of the columns of A, or all if there are fewer.

    In the views' own axes their scatter is diagonal but for the mean, so Lanczos steps are cheap.
    """
    axes, sigmas, scores = zip(*map(truncated_svd, Xs), strict=True)
    sigma, n = np.concatenate(sigmas), sum(map(len, scores))
    sums = (sigma * np.concatenate([R.sum(axis=0) for R in scores]))[:, None]
    if len(sigma) <= 8 * p:
        squares, vectors = leading_eigenpairs(np.diag(sigma**2) - sums @ sums.T / n, p)
    else:
        mean = aslinearoperator(sums / np.sqrt(n))
        scatter = aslinearoperator(sparse.diags_array(sigma**2)) - mean @ mean.T
        start = np.random.default_rng(0).normal(size=len(sigma))
        squares, vectors = (part[..., ::-1] for part in eigsh(scatter, p, which="LA", v0=start))
    P = block_diag(*axes) @ vectors[:, squares > 1e-10 * squares[0]]
    return P * column_signs(P)


def initial_state(data: Data, P: Array, mu: float) -> State:
    """P_s = P_c = P, and everything else zero."""
    blocks = data.blocks(P)
    projected = np.hstack([P_v.T @ view.X for P_v, view in zip(blocks, data.ridges, strict=True)])
    C = blocks.sum(axis=0).T @ data.B_block
    G, Y2, Y4 = np.zeros((3, *P.shape), P.dtype)
    E, Y1 = np.zeros((2, *projected.shape), P.dtype)
    Z = ThinProduct(C.T[:, :0], projected[:0])
    gram, BZ_left = Z.right @ Z.right.T, data.B_block @ Z.left
    return State(P, P, G, E, Y1, Y2, Z, Y4, projected, projected, C, Z, gram, BZ_left, mu)


def update_J(s: State, mu: float) -> ThinProduct:
    """J = svt(Z + Y₃/μ, 1/μ). Its small factorisations are in double precision."""
    left = s.Z.left.astype(np.float64)
    left[:, left.shape[1] - s.Y3.left.shape[1] :] += s.Y3.left
    J = threshold_product(ThinProduct(left, s.Z.right), 1 / mu, s.Z_gram.astype(np.float64))
    return ThinProduct(J.left.astype(s.C.dtype), J.right.astype(s.C.dtype))


def update_Z(s: State, J: ThinProduct) -> tuple[ThinProduct, ThinProduct, Array]:
    """Z = (CᵀC + I)⁻¹[CᵀT + Z₀], with T = P_sᵀA − E + Y₁/μ and Z₀ = J − Y₃/μ.

    That is Z₀ + CᵀD with D = (CCᵀ + I)⁻¹(T − CZ₀). Also returns CᵀD, the new Y₃/μ, and CZ = T − D.
    """
    Z0 = ThinProduct.sum(J, ThinProduct(-s.Y3.left, s.Y3.right))
    Y3 = ThinProduct(s.C.T, inverse_positive(shifted_gram(s.C)) @ (s.T - Z0.premultiplied(s.C)))
    return ThinProduct.sum(Z0, Y3), Y3, s.T - Y3.right


def update_Q(s: State, mu: float) -> Array:
    """Q = svt(P_c + Y₄/μ, 1/μ)."""
    return singular_value_threshold(s.P_c + s.Y4, 1 / mu)


def update_P_s(data: Data, s: State, CZ: Array) -> tuple[Array, Array]:
    """P_s = (AAᵀ + I)⁻¹[A(CZ − E − Y₁/μ)ᵀ + P_c + G − Y₂/μ], one view at a time, and P_sᵀA.

    The exact minimiser has +E; the authors' program has −E.
    """
    target, anchors = CZ - s.E - s.Y1, data.blocks(s.P_c + s.G - s.Y2)
    views = zip(data.ridges, data.columns, anchors, strict=True)
    solved = [ridge.solve(target[:, own], anchor) for ridge, own, anchor in views]
    return np.vstack([P_v for P_v, _ in solved]), np.hstack([part for _, part in solved])


def update_P_c(data: Data, s: State, Q: Array, m_left: Array) -> Array:
    """P_c = √V·basis((MMᵀ + 2I)⁻¹[M(P_sᵀA − E + Y₁/μ)ᵀ + P_s − G + Q + (Y₂ − Y₄)/μ]), M = BZ.

    M is V copies of m = m_left·Z.right, so MMᵀ acts on the mean of the blocks alone, as V·mmᵀ.
    """
    anchors = data.blocks(s.P_s - s.G + Q + s.Y2 - s.Y4)
    mean = anchors.mean(axis=0)
    right = m_left @ (s.Z.right @ (s.projected - s.E + s.Y1).T) + mean
    # Twice the solution has the same basis.
    anchors += 2 * solve_low_rank_update(m_left, data.V * s.Z_gram, right, 2) - mean
    return data.V**0.5 * left_singular_basis(anchors.reshape(s.P_c.shape))


def largest_gap(data: Data, Z: ThinProduct, J: ThinProduct) -> float:
    """The largest entry of the n×n matrix Z − J, a few rows at a time."""
    gap = ThinProduct.sum(Z, ThinProduct(-J.left, J.right))
    starts = range(0, len(data.R), 256)
    return max(max_abs(gap.premultiplied(data.R[start : start + 256])) for start in starts)


def step(data: Data, s: State, lam1: float, lam2: float, rho: float, tol: float) -> float:
    """One iteration in place; returns its largest residual entry.

    That includes the residual of Z = J only once the three others are below `tol`.
    """
    mu = s.mu
    J = update_J(s, mu)
    s.Z, Y3, CZ = update_Z(s, J)
    s.Z_gram, BY3_left = s.Z.right @ s.Z.right.T, data.B_block @ Y3.left
    Q = update_Q(s, mu)
    if not s.first:
        s.P_s, s.projected = update_P_s(data, s, CZ)
        m_left = np.hstack([data.B_block @ J.left, -s.BY3_left, BY3_left])
        s.P_c = update_P_c(data, s, Q, m_left)
        s.G = soft_threshold(s.P_s - s.P_c + s.Y2, lam2 / mu)
        s.C = data.blocks(s.P_c).sum(axis=0).T @ data.B_block
        CZ = s.Z.premultiplied(s.C)
    # E = colshrink(misfit, λ₁/μ). Taking R₁ and T from the small part that it leaves, and not
    # from differences with the large E, keeps them accurate.
    misfit = s.projected - CZ + s.Y1
    left_over = clip_columns(misfit, lam1 / mu)
    s.E = misfit - left_over
    R1, R2, R4 = left_over - s.Y1, s.P_s - s.P_c - s.G, s.P_c - Q
    residual = float(np.max([max_abs(R1), max_abs(R2), max_abs(R4)]))
    if residual < tol:
        residual = max(residual, largest_gap(data, s.Z, J))
    s.mu, s.first = min(rho * mu, _MU_MAX), False
    ratio = mu / s.mu
    for Y, R in ((s.Y1, R1), (s.Y2, R2), (s.Y4, R4)):
        Y += R
        Y *= ratio
    s.Y3, s.BY3_left = ThinProduct(ratio * Y3.left, Y3.right), ratio * BY3_left
    s.T = CZ + R1 + s.Y1
    return residual


def solve_lrcs(
    Xs: list[Array],
    start: Array,
    *,
    lam1: float,
    lam2: float,
    mu: float,
    rho: float,
    max_iter: int,
    tol: float,
) -> tuple[Array, Trace]:
    """The sum P (d×p) of the blocks of the last finite P_c, for one d×n_v matrix per view.

    The start sets the precision.
    """
    data = Data(Xs, start.dtype)
    state, P_c = initial_state(data, start, mu), start

    def advance() -> dict[str, float]:
        nonlocal P_c
        residual = step(data, state, lam1, lam2, rho, tol)
        if np.isfinite(residual):
            P_c = state.P_c
        return {"residual": residual}

    trace = iterate(advance, max_iter, residual_below(tol))
    return data.blocks(P_c).sum(axis=0), trace
