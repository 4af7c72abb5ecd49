"""Robust multi-view subspace learning by dual low-rank decompositions: Ding and Fu, AAAI 2016.

    min ‖Z_c‖_* + ‖Z_w‖_* + λ‖E‖₁ + α·tr(PᵀX(Z_c L_c Z_cᵀ − Z_w L_w Z_wᵀ)XᵀP)
    subject to  PᵀX = PᵀX(Z_c + Z_w) + E,  PᵀP = I

Samples are columns. An iteration adds a matrix of rank 2p to each Z and then thresholds it, so
both are held as factors. X and P are held in the basis U of X = UΣRᵀ.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils import check_random_state

from mvsub.methods.parameters import AboveOne, Count, NonNegative, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.methods.recognition.ordering import sort_by_view
from mvsub.numerics.arrays import EPS, Array, Indices, max_row_sum
from mvsub.numerics.iteration import Trace, iterate, residual_below
from mvsub.numerics.partitions import Partition
from mvsub.numerics.proximal import soft_threshold
from mvsub.numerics.subspaces import column_signs, truncated_svd
from mvsub.numerics.thin_product import ThinProduct, threshold_product

_MU_MAX = 1e6


class Data:
    """X in the basis U, and the products with its two complete graphs."""

    def __init__(self, X: Array, labels: Indices, views: Indices) -> None:
        self.U, self.sigma, self.R = truncated_svd(X)
        self.X = self.U.T @ X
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
    """Z_c or Z_w. With L standing for L_c or −L_w, XZL = X_left·right_L."""

    Z: ThinProduct
    X_left: Array
    right_L: Array

    def scatter(self) -> Array:
        """XZLZᵀXᵀ."""
        return self.X_left @ (self.right_L @ self.Z.right.T) @ self.X_left.T


@dataclass(frozen=True)
class State:
    """The iterates, with N = X − X(Z_c + Z_w)."""

    P: Array
    structures: list[Structure]
    N: Array
    E: Array
    Y: Array


def update_structure(
    data: Data, B: ThinProduct, t: float, times_L: Callable[[Array], Array]
) -> Structure:
    """Z = svt(B, t).

    A threshold below the rounding error of B does nothing. From then on the part of Z outside the
    row space of X, which acts on XZ through the thresholding alone, is dropped.
    """
    squares = np.einsum("ij,ij->j", B.left, B.left) * np.einsum("ij,ij->i", B.right, B.right)
    if t > EPS * np.sqrt(squares.max()):
        Z = threshold_product(B, t)
        return Structure(Z, data.X @ Z.left, times_L(Z.right))
    Z = ThinProduct(data.R, B.premultiplied(data.R.T))
    return Structure(Z, np.diag(data.sigma), times_L(Z.right))


def update_structures(data: Data, s: State, alpha: float, mu: float) -> list[Structure]:
    """Z = svt(Z + Γ − 2α·AᵀAZL, 1/(μη)) for Z_c with L = L_c, and for Z_w with L = −L_w.

    Here A = PᵀX, η = ‖A‖₂ and Γ = YᵀA + μAᵀ(PᵀN − E). These are the authors' steps: the gradient
    has AᵀY, and a linearised step would divide it by a multiple of η².
    """
    A = s.P.T @ data.X
    t = 1 / (mu * np.sqrt(np.linalg.eigvalsh(A @ A.T)[-1]))
    pull, left = mu * (s.P.T @ s.N - s.E), np.vstack([s.Y, A]).T
    updated = []
    for old, times_L in zip(s.structures, (data.times_L_c, data.times_minus_L_w), strict=True):
        right = np.vstack([A, pull - (2 * alpha * s.P.T @ old.X_left) @ old.right_L])
        B = ThinProduct.sum(old.Z, ThinProduct(left, right))
        updated.append(update_structure(data, B, t, times_L))
    return updated


def update_P(
    data: Data, structures: list[Structure], N: Array, target: Array, alpha: float, mu: float
) -> Array:
    """P = basis([2αX(Z_c L_c Z_cᵀ − Z_w L_w Z_wᵀ)Xᵀ + μNNᵀ]⁻¹N·targetᵀ), target = E − Y/μ."""
    H = 2 * alpha * sum(part.scatter() for part in structures) + mu * (N @ N.T)
    right = N @ target.T
    if not (np.isfinite(H).all() and np.isfinite(right).all()):
        raise FloatingPointError("the system for P is not finite")
    try:
        solution = np.linalg.solve(H, right)
    except np.linalg.LinAlgError:
        solution = np.linalg.lstsq(H, right)[0]
    P = np.linalg.svd(solution, full_matrices=False)[0]
    return P * column_signs(data.U @ P)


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
    r, n = data.X.shape
    P = data.U.T @ start[:, :r]
    zero = Structure(ThinProduct.zeros(n, n), np.zeros((r, 0)), np.zeros((0, n)))
    s = State(P, [zero, zero], data.X, *np.zeros((2, P.shape[1], n)))

    def step() -> dict[str, float]:
        nonlocal s, mu
        structures = update_structures(data, s, alpha, mu)
        N = data.X.copy()
        for part in structures:
            N -= part.X_left @ part.Z.right
        R = s.P.T @ N
        E = soft_threshold(R + s.Y / mu, lam / mu)
        P = update_P(data, structures, N, E - s.Y / mu, alpha, mu)
        gap = R - E
        s, mu = State(P, structures, N, E, s.Y + mu * gap), min(rho * mu, _MU_MAX)
        return {"residual": max_row_sum(gap), "error": max_row_sum(E)}

    trace = iterate(step, max_iter, residual_below(tol))
    return data.U @ s.P, trace


@estimator
class RMSL(Recognizer):
    """A projection under which the samples split into a class and a view structure.

    Features are scaled to unit length after the projection. A fit usually ends when the two
    structures have grown so large that the residual rounds to zero. The authors' program stops
    there too; `stop_reason_` is then "diverged".

    Args:
        n_components: The largest number of features, p.
        alpha: α, the weight of the graph term.
        lam: λ, the weight of the sparse error.
        mu: The first penalty μ.
        rho: The growth of μ per iteration.
        max_iter: The largest number of iterations.
        tol: The residual's largest row sum at which the solver stops.
        random_state: Seeds the first projection.
    """

    n_components: Count = 100
    alpha: NonNegative = 100.0
    lam: Positive = 0.01
    mu: Positive = 0.1
    rho: AboveOne = 1.1
    max_iter: Count = 100
    tol: Positive = 1e-8
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return 8 * 24 * n_samples * (min(n_samples, widths[0]) + self.n_components)

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        X, labels, views = sort_by_view(X, labels, views)
        d = X.shape[1]
        start = check_random_state(self.random_state).random((d, min(self.n_components, d)))
        P, trace = solve_rmsl(
            X.T,
            labels,
            views,
            start,
            alpha=self.alpha,
            lam=self.lam,
            mu=self.mu,
            rho=self.rho,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        self._keep_trace(trace)
        if trace.stop_reason == "converged" and EPS * trace.history["error"][-1] > self.tol:
            self.stop_reason_ = "diverged"
        self.components_ = P.T

    def _project(self, X: Array) -> Array:
        return normalize(super()._project(X))
