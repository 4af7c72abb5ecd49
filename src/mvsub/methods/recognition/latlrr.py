"""Latent low-rank representation as a feature extractor: Liu and Yan, ICCV 2011.

    min ‖Z‖_* + ‖L‖_* + λ‖E‖₁  subject to  X = XZ + LX + E

Samples are columns. With X = UΣRᵀ of rank r, the constraint is X = UΣZ + LΣRᵀ + E for an r×n Z
and a d×r L. Until E first becomes non-zero, every iterate is diagonal in U and R, and the solver
works on those r numbers alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from mvsub.methods.parameters import AboveOne, Count, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.methods.recognition.scale import Precision, warn_of_scale, working_dtype
from mvsub.numerics.arrays import Array, Indices, max_abs
from mvsub.numerics.iteration import Trace, iterate, residual_below
from mvsub.numerics.proximal import singular_value_threshold, soft_threshold
from mvsub.numerics.subspaces import truncated_svd

_MU_MAX = 1e10
_PROBED_COLUMNS = 32


def decompose(X: Array) -> tuple[Array, Array, Array]:
    """U, σ and R of X = UΣRᵀ. For input on its principal axes, U is exactly the identity."""
    d, n = X.shape
    if d <= n:
        gram = X @ X.T
        squares = gram.diagonal()
        if max_abs(gram - np.diag(squares)) < 1e-13 * squares.max() < 1e-3 * squares.min():
            return np.eye(d), np.sqrt(squares), X.T / np.sqrt(squares)
    return truncated_svd(X)


class Data:
    """X = U·diag(σ)·Rᵀ = A·Rᵀ = U·B, with the sizes of the entries of U and R."""

    def __init__(self, X: Array, dtype: DTypeLike = np.float64) -> None:
        self.U, self.sigma, R = decompose(X)
        self.Rt, A = np.ascontiguousarray(R.T), (self.U * self.sigma).astype(dtype)
        self.A = sparse.csr_array(A) if np.count_nonzero(A) == len(self.sigma) else A
        self.B = (self.sigma[:, None] * self.Rt).astype(dtype)
        self.X = self.expand(self.sigma)
        self.U_peaks, self.R_peaks = np.abs(self.U).max(axis=0), np.abs(R).max(axis=0)
        self._U_squares, self._R_squares = self.U**2, R**2

    def expand(self, diagonal: Array, columns: Indices | slice = slice(None)) -> Array:
        """These columns of U·diag(diagonal)·Rᵀ."""
        right = (diagonal / self.sigma)[:, None] * self.Rt[:, columns]
        return self.A @ right.astype(self.B.dtype, copy=False)

    def largest_entry(self, diagonal: Array, limit: float) -> float:
        """The largest entry of U·diag(diagonal)·Rᵀ, or an estimate on the same side of `limit`.

        The estimate is from below, on the longest columns. Cauchy–Schwarz bounds it from above.
        """
        longest = np.argsort(self._R_squares @ diagonal**2)[-_PROBED_COLUMNS:]
        estimate, sizes = max_abs(self.expand(diagonal, longest)), np.abs(diagonal)
        bound = np.sqrt((self._U_squares @ sizes).max() * (self._R_squares @ sizes).max())
        return max_abs(self.expand(diagonal)) if estimate <= limit <= bound else estimate


@dataclass(frozen=True)
class Diagonals:
    """The iterates while E = 0, as the diagonals of ZR, UᵀL, UᵀY₁R, Y₂R and UᵀY₃."""

    Z: Array
    L: Array
    Y1: Array
    Y2: Array
    Y3: Array


@dataclass
class State:
    """The iterates in general. Each multiplier is held divided by μ."""

    Z: Array
    L: Array
    LB: Array
    E: Array
    Y1: Array
    Y2: Array
    Y3: Array


def step_diagonals(
    data: Data, old: Diagonals, lam: float, mu: float, tol: float
) -> tuple[Diagonals, float] | None:
    """`step_matrices` on the diagonals, or None if E would become non-zero."""
    sigma = data.sigma
    J = soft_threshold(old.Z + old.Y2 / mu, 1 / mu)
    K = soft_threshold(old.L + old.Y3 / mu, 1 / mu)
    target = sigma + old.Y1 / mu
    Z = (sigma * (target - sigma * old.L) + J - old.Y2 / mu) / (sigma**2 + 1)
    L = (sigma * (target - sigma * Z) + K - old.Y3 / mu) / (sigma**2 + 1)
    R1, R2, R3 = sigma * (1 - Z - L), Z - J, L - K
    Y1 = old.Y1 + mu * R1
    if data.largest_entry(Y1, lam) > lam:
        return None
    residual = max(max_abs(R2 * data.R_peaks), max_abs(R3 * data.U_peaks))
    residual = max(residual, data.largest_entry(R1, tol if residual < tol else 0))
    return Diagonals(Z, L, Y1, old.Y2 + mu * R2, old.Y3 + mu * R3), residual


def as_matrices(data: Data, old: Diagonals, mu: float) -> State:
    """The matrices that the diagonals stand for."""
    dtype = data.B.dtype
    return State(
        Z=(old.Z[:, None] * data.Rt).astype(dtype),
        L=(data.U * old.L).astype(dtype),
        LB=data.expand(old.L * data.sigma),
        E=np.zeros_like(data.X),
        Y1=data.expand(old.Y1 / mu),
        Y2=((old.Y2 / mu)[:, None] * data.Rt).astype(dtype),
        Y3=(data.U * (old.Y3 / mu)).astype(dtype),
    )


def step_matrices(data: Data, s: State, lam: float, mu: float, next_mu: float) -> float:
    """One iteration in place; returns its largest residual. As AᵀA = BBᵀ = Σ²,

    J = svt(Z + Y₂/μ, 1/μ) and K = svt(L + Y₃/μ, 1/μ)
    Z = (Σ² + I)⁻¹[Aᵀ(X − LB − E + Y₁/μ) + J − Y₂/μ]
    L = [(X − AZ − E + Y₁/μ)Bᵀ + K − Y₃/μ](Σ² + I)⁻¹
    E = soft(X − AZ − LB + Y₁/μ, λ/μ)
    """
    scale = (1 / (data.sigma**2 + 1)).astype(s.Z.dtype)
    J = singular_value_threshold(s.Z + s.Y2, 1 / mu)
    K = singular_value_threshold(s.L + s.Y3, 1 / mu)
    target = data.X - s.E + s.Y1
    s.Z = (data.A.T @ (target - s.LB) + J - s.Y2) * scale[:, None]
    AZ = data.A @ s.Z
    s.L = ((target - AZ) @ data.B.T + K - s.Y3) * scale
    s.LB = s.L @ data.B
    misfit = data.X - AZ - s.LB
    s.E = soft_threshold(misfit + s.Y1, lam / mu)
    misfit -= s.E
    residuals = misfit, s.Z - J, s.L - K
    for Y, R in zip((s.Y1, s.Y2, s.Y3), residuals, strict=True):
        Y += R
        Y *= mu / next_mu
    return float(np.max([max_abs(R) for R in residuals]))


def solve_latlrr(
    X: Array,
    *,
    lam: float,
    mu: float,
    rho: float,
    max_iter: int,
    tol: float,
    dtype: DTypeLike = np.float64,
) -> tuple[Array, Trace]:
    """The d×d feature map of the last finite iterate, for X of shape d×n.

    While E is zero, a `residual` above `tol` is an estimate from below.
    """
    data = Data(X, dtype)
    state: Diagonals | State = Diagonals(*np.zeros((5, len(data.sigma))))
    L = np.zeros_like(data.U)

    def advance(next_mu: float) -> tuple[Array, float]:
        nonlocal state
        if isinstance(state, Diagonals):
            if stepped := step_diagonals(data, state, lam, mu, tol):
                state, residual = stepped
                return data.U * state.L, residual
            state = as_matrices(data, state, mu)
        residual = step_matrices(data, state, lam, mu, next_mu)
        return state.L, residual

    def step() -> dict[str, float]:
        nonlocal L, mu
        next_mu = min(rho * mu, _MU_MAX)
        new, residual = advance(next_mu)
        if np.isfinite(residual):
            L, mu = new, next_mu
        return {"residual": residual}

    trace = iterate(step, max_iter, residual_below(tol))
    return L @ data.U.T, trace


@estimator
class LatLRR(Recognizer):
    """The salient features Lx of latent low-rank representation. It ignores labels and views.

    There are as many features as X has columns.

    Args:
        lam: λ, the weight of the sparse error.
        mu: The first penalty μ.
        rho: The growth of μ per iteration.
        max_iter: The largest number of iterations.
        tol: The largest residual entry at which the solver stops. None is the program's 1e-6 in
            double precision, and 0.005 in single, by when the features have settled.
        dtype: The precision of the iterates. "auto" is single for large data of about unit length,
            unless `tol` is set.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import LatLRR
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = LatLRR(max_iter=20).fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 20), (20,))
    """

    lam: Positive = 0.4
    mu: Positive = 1e-6
    rho: AboveOne = 1.5
    max_iter: Count = 1000
    tol: Positive | None = None
    random_state: Seed = None
    dtype: Precision = "auto"

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return 8 * (widths[0] ** 2 + 22 * widths[0] * n_samples)

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        warn_of_scale(self, X)
        dtype = working_dtype("float64" if self.tol and self.dtype == "auto" else self.dtype, X)
        self.components_, trace = solve_latlrr(
            X.T,
            lam=self.lam,
            mu=self.mu,
            rho=self.rho,
            max_iter=self.max_iter,
            tol=self.tol or (5e-3 if dtype == np.float32 else 1e-6),
            dtype=dtype,
        )
        self._keep_trace(trace)
