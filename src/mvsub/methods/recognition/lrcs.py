"""Low-rank common subspace: Ding and Fu, ICDM 2014.

    min ‖Z‖_* + ‖P_c‖_* + λ₁‖E‖₂,₁ + λ₂‖G‖₁  subject to  P_sᵀA = P_cᵀBZ + E,  P_s = P_c + G

Samples are columns, A = blockdiag(X₁, …, X_V) and B = [X; …; X]/V; neither is formed in the loop.
The columns of Z lie in the row space of X = UΣRᵀ, and are held in the basis R. The multiplier of
Z = J is always μCᵀD for two matrices of p rows, so Z is held as factors of rank 2p + rank(J).
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from mvsub.methods.parameters import AboveOne, Count, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.methods.recognition.ordering import sort_by_view, split_by_view, view_columns
from mvsub.numerics.arrays import Array, Indices, max_abs
from mvsub.numerics.iteration import Trace, iterate, residual_below
from mvsub.numerics.proximal import shrink_columns, soft_threshold
from mvsub.numerics.solves import (
    inverse_positive,
    shifted_gram,
    solve_low_rank_update,
    woodbury_solver,
)
from mvsub.numerics.subspaces import left_singular_basis, thin_svd, truncated_svd
from mvsub.numerics.thin_product import ThinProduct, threshold_product

_MU_MAX = 1e6


class Data:
    """The views, and what the iterations need of them."""

    def __init__(self, Xs: list[Array]) -> None:
        self.Xs, self.V, self.columns = Xs, len(Xs), view_columns(Xs)
        self.ridges = [woodbury_solver(X_v.T) for X_v in Xs]
        U, sigma, self.R = truncated_svd(np.hstack(Xs))
        self.B_block = U * sigma / self.V

    def blocks(self, P: Array) -> Array:
        """The V blocks of a Vd×p matrix, as a V×d×p view."""
        return P.reshape(self.V, -1, P.shape[1])

    def project_views(self, P_s: Array) -> Array:
        """P_sᵀA."""
        projected = np.empty((P_s.shape[1], len(self.R)))
        for P, X_v, own in zip(self.blocks(P_s), self.Xs, self.columns, strict=True):
            np.matmul(P.T, X_v, out=projected[:, own])
        return projected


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
    offset: Array  # E − Y₁/μ
    projected: Array  # P_sᵀA
    C: Array  # P_cᵀB
    Z: ThinProduct  # its right factor ends with that of Y₃
    Z_gram: Array  # Z.right·Z.rightᵀ


def principal_start(Xs: list[Array], p: int) -> Array:
    """The p leading principal directions of the columns of A, or all if there are fewer."""
    A = block_diag(*Xs)
    A -= A.mean(axis=1, keepdims=True)
    return truncated_svd(A.T, p)[2]


def initial_state(data: Data, P: Array) -> State:
    """P_s = P_c = P, and everything else zero."""
    projected, nothing = data.project_views(P), ThinProduct.zeros(*data.R.T.shape)
    G, Y2, Y4 = np.zeros((3, *P.shape))
    E, Y1 = np.zeros((2, *projected.shape))
    C = data.blocks(P).sum(axis=0).T @ data.B_block
    return State(P, P, G, E, Y1, Y2, nothing, Y4, E - Y1, projected, C, nothing, np.zeros((0, 0)))


def update_J(s: State, mu: float) -> ThinProduct:
    """J = svt(Z + Y₃/μ, 1/μ)."""
    left = s.Z.left.copy()
    left[:, left.shape[1] - s.Y3.left.shape[1] :] += s.Y3.left
    return threshold_product(ThinProduct(left, s.Z.right), 1 / mu, s.Z_gram)


def update_Z(s: State, J: ThinProduct) -> tuple[ThinProduct, ThinProduct, Array]:
    """Z = (CᵀC + I)⁻¹[CᵀT + Z₀], with T = P_sᵀA − E + Y₁/μ and Z₀ = J − Y₃/μ.

    That is Z₀ + CᵀD with D = (CCᵀ + I)⁻¹(T − CZ₀). Also returns CᵀD, the new Y₃/μ, and CZ = T − D.
    """
    T = s.projected - s.offset
    misfit = s.Y3.premultiplied(s.C)
    misfit += T
    if len(J.right):
        misfit -= J.premultiplied(s.C)
    Y3 = ThinProduct(s.C.T, inverse_positive(shifted_gram(s.C)) @ misfit)
    T -= Y3.right
    return ThinProduct.sum(J, ThinProduct(-s.Y3.left, s.Y3.right), Y3), Y3, T


def update_Q(s: State, mu: float) -> Array:
    """Q = svt(P_c + Y₄/μ, 1/μ). The matrix is tall and well conditioned, so its SVD is cheap."""
    A = s.P_c + s.Y4
    if np.linalg.norm(A) <= 1 / mu:
        return np.zeros_like(A)
    U, sigma, Vt = thin_svd(A)
    return U @ (np.maximum(sigma - 1 / mu, 0)[:, None] * Vt)


def update_P_s(data: Data, s: State, CZ: Array) -> Array:
    """P_s = (AAᵀ + I)⁻¹[A(CZ − E − Y₁/μ)ᵀ + P_c + G − Y₂/μ], one view at a time.

    The exact minimiser has +E; the authors' program has −E.
    """
    target, anchors = CZ - s.E - s.Y1, data.blocks(s.P_c + s.G - s.Y2)
    views = zip(data.ridges, data.Xs, data.columns, anchors, strict=True)
    return np.vstack([ridge(X_v @ target[:, own].T + anchor) for ridge, X_v, own, anchor in views])


def update_P_c(data: Data, s: State, Q: Array) -> Array:
    """P_c = √V·basis((MMᵀ + 2I)⁻¹[M(P_sᵀA − E + Y₁/μ)ᵀ + P_s − G + Q + (Y₂ − Y₄)/μ]), M = BZ.

    M is V copies of one block m, so MMᵀ acts on the mean of the blocks alone, as V·mmᵀ.
    """
    m_left = data.B_block @ s.Z.left
    anchors = data.blocks(s.P_s - s.G + Q + s.Y2 - s.Y4)
    mean = anchors.mean(axis=0)
    right = m_left @ (s.Z.right @ (s.projected - s.offset).T) + mean
    common = solve_low_rank_update(m_left, data.V * s.Z_gram, right, 2)
    solution = anchors / 2 + (common - mean / 2)
    return np.sqrt(data.V) * left_singular_basis(solution.reshape(s.P_c.shape))


def largest_gap(data: Data, Z: ThinProduct, J: ThinProduct) -> float:
    """The largest entry of the n×n matrix Z − J, a few rows at a time."""
    gap = ThinProduct.sum(Z, ThinProduct(-J.left, J.right))
    starts = range(0, len(data.R), 256)
    return max(max_abs(gap.premultiplied(data.R[start : start + 256])) for start in starts)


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

    The `residual` includes that of Z = J only once the three others are below `tol`.
    """
    data = Data(Xs)
    s, P_c, first = initial_state(data, start), start, True

    def step() -> dict[str, float]:
        nonlocal P_c, mu, first
        J = update_J(s, mu)
        s.Z, Y3, CZ = update_Z(s, J)
        s.Z_gram = s.Z.right @ s.Z.right.T
        Q = update_Q(s, mu)
        if not first:
            s.P_s = update_P_s(data, s, CZ)
            s.projected = data.project_views(s.P_s)
            s.P_c = update_P_c(data, s, Q)
            s.G = soft_threshold(s.P_s - s.P_c + s.Y2, lam2 / mu)
            s.C = data.blocks(s.P_c).sum(axis=0).T @ data.B_block
            CZ = s.Z.premultiplied(s.C)
        R1, R2, R4 = s.projected - CZ, s.P_s - s.P_c - s.G, s.P_c - Q
        s.E = shrink_columns(R1 + s.Y1, lam1 / mu)
        R1 -= s.E
        residual = float(np.max([max_abs(R1), max_abs(R2), max_abs(R4)]))
        if residual < tol:
            residual = max(residual, largest_gap(data, s.Z, J))
        if np.isfinite(residual):
            P_c = s.P_c
        next_mu = min(rho * mu, _MU_MAX)
        ratio, mu, first = mu / next_mu, next_mu, False
        for Y, R in ((s.Y1, R1), (s.Y2, R2), (s.Y4, R4)):
            Y += R
            Y *= ratio
        s.Y3, s.offset = ThinProduct(ratio * Y3.left, Y3.right), s.E - s.Y1
        return {"residual": residual}

    trace = iterate(step, max_iter, residual_below(tol))
    return data.blocks(P_c).sum(axis=0), trace


@estimator
class LRCS(Recognizer):
    """One projection that is close to a projection for each view. It uses views but no labels.

    Args:
        n_components: The largest number of features, p.
        lam1: λ₁, the weight of the samples' errors.
        lam2: λ₂, the weight of each view's deviation from the common projection.
        mu: The first penalty μ.
        rho: The growth of μ per iteration.
        max_iter: The largest number of iterations, which a fit normally reaches.
        tol: The largest residual entry at which the solver stops.
    """

    n_components: Count = 100
    lam1: Positive = 0.1
    lam2: Positive = 0.01
    mu: Positive = 1e-5
    rho: AboveOne = 1.2
    max_iter: Count = 200
    tol: Positive = 1e-6
    random_state: Seed = None

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        X, _, views = sort_by_view(X, labels, views)
        Xs = split_by_view(X, views)
        P, trace = solve_lrcs(
            Xs,
            principal_start(Xs, self.n_components),
            lam1=self.lam1,
            lam2=self.lam2,
            mu=self.mu,
            rho=self.rho,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        self._keep_trace(trace)
        self.components_ = P.T
