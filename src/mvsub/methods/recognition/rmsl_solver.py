"""The iteration of RMSL, as its authors' program runs it.

Samples are columns, X = UΣRᵀ has rank r, and X and P are held in the basis U. An iteration adds a
matrix of rank 2p to each Z and then thresholds it, so both are held as factors.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from mvsub.numerics.arrays import EPS, Array, Indices, max_row_sum
from mvsub.numerics.iteration import Trace, iterate, residual_below
from mvsub.numerics.partitions import Partition
from mvsub.numerics.proximal import GRAM_LIMIT, soft_threshold
from mvsub.numerics.subspaces import column_signs, truncated_svd
from mvsub.numerics.thin_product import ThinProduct, threshold_product

_MU_MAX = 1e6


class Data:
    """X = UΣRᵀ, and the products with its two complete graphs."""

    def __init__(self, X: Array, labels: Indices, views: Indices) -> None:
        self.U, self.sigma, self.R = truncated_svd(X)
        self._classes, self._views = Partition(labels), Partition(views)
        self._cells = Partition(labels * (views.max() + 1) + views)

    def times_L_c(self, A: Array) -> Array:
        """A·L_c, for the graph that joins all samples of a class."""
        return self._classes.times_laplacian(A)

    def times_minus_L_w(self, A: Array) -> Array:
        """−A·L_w, for the graph that joins the samples of a view whose classes differ."""
        return self._cells.times_laplacian(A) - self._views.times_laplacian(A)


@dataclass(frozen=True)
class Structure:
    """Z_c or Z_w, with L standing for L_c or −L_w. `inside` is Rᵀ·Z.left, or None if that is I."""

    Z: ThinProduct
    inside: Array | None
    right_L: Array

    def lifted(self, F: Array) -> Array:
        """Rᵀ·Z.left·F."""
        return F if self.inside is None else self.inside @ F

    def seen_by(self, P_sigma: Array) -> Array:
        """PᵀX·Z.left, given PᵀΣ."""
        return P_sigma if self.inside is None else P_sigma @ self.inside

    def scatter(self) -> Array:
        """Z.right·L·Z.rightᵀ."""
        return self.right_L @ self.Z.right.T


@dataclass(frozen=True)
class State:
    """The iterates."""

    P: Array
    structures: list[Structure]
    E: Array
    Y: Array
    mu: float


def initial_state(data: Data, start: Array, mu: float) -> State:
    """P is the d×p start, cut to r columns, and everything else is zero."""
    n, r = data.R.shape
    P = data.U.T @ start[:, :r]
    zero = Structure(ThinProduct.zeros(n, n), np.zeros((r, 0)), np.zeros((0, n)))
    E = np.zeros((P.shape[1], n))
    return State(P, [zero, zero], E, E, mu)


def update_structure(
    data: Data, old: Structure, change: ThinProduct, t: float, times_L: Callable[[Array], Array]
) -> Structure:
    """Z = svt(Z + change, t).

    A diverging Z outgrows the threshold. That is skipped once it is below the rounding error, or
    below 1e-7 of a Z that has as many directions as X. The part of Z outside the row space of X,
    which acts on XZ through the thresholding alone, is then dropped.
    """
    size = np.linalg.norm(old.Z.right)
    full = len(old.Z.right) + len(change.right) / 2 >= len(data.sigma)
    if t > (GRAM_LIMIT if full else EPS) * size:
        Z = threshold_product(ThinProduct.sum(old.Z, change), t, gram_limit=GRAM_LIMIT)
        return Structure(Z, data.R.T @ Z.left, times_L(Z.right))
    right = old.lifted(old.Z.right) + change.premultiplied(data.R.T)
    return Structure(ThinProduct(data.R, right), None, times_L(right))


def unexplained(A: Array, P_sigma: Array, structures: list[Structure]) -> Array:
    """PᵀN = A − A(Z_c + Z_w), for A = PᵀX."""
    return A - sum(part.seen_by(P_sigma) @ part.Z.right for part in structures)


def update_structures(data: Data, s: State, A: Array, alpha: float) -> list[Structure]:
    """Z = svt(Z + Γ − 2α·AᵀAZL, 1/(μη)) for Z_c with L = L_c, and for Z_w with L = −L_w.

    Here A = PᵀX, η = ‖A‖₂ and Γ = YᵀA + μAᵀ(PᵀN − E). These are the authors' steps: the gradient
    has AᵀY, and a linearised step would divide it by a multiple of η².
    """
    P_sigma = s.P.T * data.sigma
    t = 1 / (s.mu * np.sqrt(np.linalg.eigvalsh(P_sigma @ P_sigma.T)[-1]))
    pull, left = s.mu * (unexplained(A, P_sigma, s.structures) - s.E), np.vstack([s.Y, A]).T
    updated = []
    for old, times_L in zip(s.structures, (data.times_L_c, data.times_minus_L_w), strict=True):
        right = np.vstack([A, pull - (2 * alpha * old.seen_by(P_sigma)) @ old.right_L])
        updated.append(update_structure(data, old, ThinProduct(left, right), t, times_L))
    return updated


def update_P(data: Data, structures: list[Structure], target: Array, weight: float) -> Array:
    """P = basis([2αX(Z_c L_c Z_cᵀ − Z_w L_w Z_wᵀ)Xᵀ + μNNᵀ]⁻¹N·targetᵀ), target = E − Y/μ.

    `weight` is 2α/μ. Both sides are solved without their factors Σ.
    """
    thin = 3 * sum(len(part.Z.right) for part in structures) < len(data.sigma)
    solution = (_solve_thin if thin else _solve_full)(data, structures, target, weight)
    P = np.linalg.svd(solution / data.sigma[:, None], full_matrices=False)[0]
    return P * column_signs(data.U @ P)


def _solve_full(data: Data, structures: list[Structure], target: Array, weight: float) -> Array:
    N = data.R.T - sum(part.lifted(part.Z.right) for part in structures)
    scatter = sum(part.lifted(part.lifted(part.scatter()).T) for part in structures)
    return _solve(weight * scatter + N @ N.T, N @ target.T)


def _solve_thin(data: Data, structures: list[Structure], target: Array, weight: float) -> Array:
    """With Rᵀ(Z_c + Z_w) = a·W, the matrix is the identity outside the span Q of a and RᵀWᵀ."""
    W = np.vstack([part.Z.right for part in structures])
    factors = [part.lifted(np.eye(len(part.Z.right))) for part in structures]
    Q, T = np.linalg.qr(np.hstack([*factors, (W @ data.R).T]))
    a, b = np.hsplit(T, 2)
    core = W @ W.T + weight * linalg.block_diag(*(part.scatter() for part in structures))
    H = np.eye(len(T)) - a @ b.T - b @ a.T + a @ core @ a.T
    right = (target @ data.R).T
    within = Q.T @ right
    return right + Q @ (_solve(H, within - a @ (W @ target.T)) - within)


def _solve(H: Array, right: Array) -> Array:
    if not (np.isfinite(H).all() and np.isfinite(right).all()):
        raise FloatingPointError("the system for P is not finite")
    try:
        return np.linalg.solve(H, right)
    except np.linalg.LinAlgError:
        return np.linalg.lstsq(H, right)[0]


def step(
    data: Data, s: State, alpha: float, lam: float, rho: float
) -> tuple[State, dict[str, float]]:
    """One iteration: the next state, and the largest row sums of the residual and of E."""
    P_sigma = s.P.T * data.sigma
    A = P_sigma @ data.R.T
    structures = update_structures(data, s, A, alpha)
    R, shift = unexplained(A, P_sigma, structures), s.Y / s.mu
    E = soft_threshold(R + shift, lam / s.mu)
    P = update_P(data, structures, E - shift, 2 * alpha / s.mu)
    gap = R - E
    new = State(P, structures, E, s.Y + s.mu * gap, min(rho * s.mu, _MU_MAX))
    return new, {"residual": max_row_sum(gap), "error": max_row_sum(E)}


def solve_rmsl(
    X: Array,
    labels: Indices,
    views: Indices,
    start: Array,
    *,
    alpha: float,
    lam: float,
    mu: float,
    rho: float,
    max_iter: int,
    tol: float,
) -> tuple[Array, Trace]:
    """The last finite P, for X of shape d×n and a d×p start; p is cut to the rank of X.

    The history's `error` is the largest row sum of E. Where it is huge, a zero `residual` means
    that the residual was lost in rounding.
    """
    data = Data(X, labels, views)
    state = initial_state(data, start, mu)

    def advance() -> dict[str, float]:
        nonlocal state
        state, measured = step(data, state, alpha, lam, rho)
        return measured

    trace = iterate(advance, max_iter, residual_below(tol))
    return data.U @ state.P, trace
