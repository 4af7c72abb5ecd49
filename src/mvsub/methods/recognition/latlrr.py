"""Latent low-rank representation as a feature extractor: Liu and Yan, ICCV 2011.

    min ‖Z‖_* + ‖L‖_* + λ‖E‖₁  subject to  X = XZ + LX + E

Samples are columns. With X = UΣRᵀ of rank r, the constraint is X = UΣZ + LΣRᵀ + E for an r×n Z
and a d×r L. Until E first becomes non-zero, every iterate is diagonal in U and R, and the solver
works on those r numbers alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvsub.methods.parameters import AboveOne, Count, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices, max_abs
from mvsub.numerics.iteration import Trace, iterate, residual_below
from mvsub.numerics.proximal import singular_value_threshold, soft_threshold
from mvsub.numerics.subspaces import truncated_svd

_MU_MAX = 1e10


class Data:
    """X = U·diag(σ)·Rᵀ, with the sizes of the entries of U and R."""

    def __init__(self, X: Array) -> None:
        self.X = X
        self.U, self.sigma, R = truncated_svd(X)
        self.Rt = np.ascontiguousarray(R.T)
        self.U_peaks, self.R_peaks = np.abs(self.U).max(axis=0), np.abs(R).max(axis=0)
        self._U_squares, self._R_squares = self.U**2, R**2
        # What the cut to rank r leaves of X; the diagonal form holds only if that is nothing.
        self.is_exact = max_abs(X - self.expand(self.sigma)) <= 1e-10 * max_abs(X)

    def expand(self, diagonal: Array) -> Array:
        """U·diag(diagonal)·Rᵀ."""
        return (self.U * diagonal) @ self.Rt

    def largest_entry(self, diagonal: Array, floor: float) -> float:
        """max(floor, largest entry of U·diag(diagonal)·Rᵀ), by Cauchy–Schwarz if that decides."""
        sizes = np.abs(diagonal)
        if (self._U_squares @ sizes).max() * (self._R_squares @ sizes).max() <= floor**2:
            return floor
        return max(floor, max_abs(self.expand(diagonal)))


@dataclass(frozen=True)
class Diagonals:
    """The iterates while E = 0, as the diagonals of ZR, UᵀL, UᵀY₁R, Y₂R and UᵀY₃."""

    Z: Array
    L: Array
    Y1: Array
    Y2: Array
    Y3: Array


@dataclass(frozen=True)
class State:
    """The iterates in general."""

    Z: Array
    L: Array
    E: Array
    Y1: Array
    Y2: Array
    Y3: Array


def step_diagonals(
    data: Data, old: Diagonals, lam: float, mu: float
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
    residual = data.largest_entry(R1, max(max_abs(R2 * data.R_peaks), max_abs(R3 * data.U_peaks)))
    return Diagonals(Z, L, Y1, old.Y2 + mu * R2, old.Y3 + mu * R3), residual


def as_matrices(data: Data, old: Diagonals) -> State:
    """The matrices that the diagonals stand for."""
    Z, Y2 = old.Z[:, None] * data.Rt, old.Y2[:, None] * data.Rt
    return State(Z, data.U * old.L, np.zeros_like(data.X), data.expand(old.Y1), Y2, data.U * old.Y3)


def step_matrices(data: Data, old: State, lam: float, mu: float) -> tuple[State, float]:
    """One iteration and its largest residual. With A = UΣ and B = ΣRᵀ, so AᵀA = BBᵀ = Σ²:

    J = svt(Z + Y₂/μ, 1/μ) and K = svt(L + Y₃/μ, 1/μ)
    Z = (Σ² + I)⁻¹[Aᵀ(X − LB − E + Y₁/μ) + J − Y₂/μ]
    L = [(X − AZ − E + Y₁/μ)Bᵀ + K − Y₃/μ](Σ² + I)⁻¹
    E = soft(X − AZ − LB + Y₁/μ, λ/μ)
    """
    A, B, scale = data.U * data.sigma, data.sigma[:, None] * data.Rt, data.sigma**2 + 1
    J = singular_value_threshold(old.Z + old.Y2 / mu, 1 / mu)
    K = singular_value_threshold(old.L + old.Y3 / mu, 1 / mu)
    target = data.X - old.E + old.Y1 / mu
    Z = (A.T @ (target - old.L @ B) + J - old.Y2 / mu) / scale[:, None]
    AZ = A @ Z
    L = ((target - AZ) @ B.T + K - old.Y3 / mu) / scale
    misfit = data.X - AZ - L @ B
    E = soft_threshold(misfit + old.Y1 / mu, lam / mu)
    R1, R2, R3 = misfit - E, Z - J, L - K
    new = State(Z, L, E, old.Y1 + mu * R1, old.Y2 + mu * R2, old.Y3 + mu * R3)
    return new, float(np.max([max_abs(R1), max_abs(R2), max_abs(R3)]))


def solve_latlrr(
    X: Array, *, lam: float, mu: float, rho: float, max_iter: int, tol: float
) -> tuple[Array, Trace]:
    """The d×d feature map of the last finite iterate, for X of shape d×n."""
    data = Data(X)
    zeros = Diagonals(*np.zeros((5, len(data.sigma))))
    state: Diagonals | State = zeros if data.is_exact else as_matrices(data, zeros)

    def advance() -> tuple[Diagonals | State, float]:
        if isinstance(state, State):
            return step_matrices(data, state, lam, mu)
        diagonal = step_diagonals(data, state, lam, mu)
        return diagonal or step_matrices(data, as_matrices(data, state), lam, mu)

    def step() -> dict[str, float]:
        nonlocal state, mu
        new, residual = advance()
        if np.isfinite(residual):
            state, mu = new, min(rho * mu, _MU_MAX)
        return {"residual": residual}

    trace = iterate(step, max_iter, residual_below(tol))
    L = state.L if isinstance(state, State) else data.U * state.L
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
        tol: The largest residual entry at which the solver stops.
    """

    lam: Positive = 0.4
    mu: Positive = 1e-6
    rho: AboveOne = 1.5
    max_iter: Count = 1000
    tol: Positive = 1e-6
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return 8 * (widths[0] ** 2 + 22 * widths[0] * n_samples)

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        self.components_, trace = solve_latlrr(
            np.ascontiguousarray(X.T),
            lam=self.lam,
            mu=self.mu,
            rho=self.rho,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        self._keep_trace(trace)
