"""Latent low-rank representation as a feature extractor: Liu and Yan, ICCV 2011.

    min ‖Z‖_* + ‖L‖_* + λ‖E‖₁  subject to  X = XZ + LX + E

Samples are columns. With X = UΣRᵀ of rank r, the constraint is X = UΣZ + LΣRᵀ + E for an r×n Z
and a d×r L. Until E first becomes non-zero, every iterate is diagonal in U and R, and the solver
works on those r numbers alone. After that, the rows of the iterates lie in the span of R and of
the few samples that have an error, and are held in a basis of that span.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvsub.methods.parameters import AboveOne, Count, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices, max_abs, one_hot
from mvsub.numerics.iteration import Trace, iterate, residual_below
from mvsub.numerics.proximal import singular_value_threshold, soft_threshold
from mvsub.numerics.subspaces import extend_row_basis, truncated_svd

_MU_MAX = 1e10


class Data:
    """X = U·diag(σ)·Rᵀ, and orthonormal `rows` that begin with Rᵀ and grow with the error."""

    def __init__(self, X: Array) -> None:
        self.U, self.sigma, R = truncated_svd(X)
        self.A, self.rows = self.U * self.sigma, np.ascontiguousarray(R.T)
        self._U_squares, self._R_squares = self.U**2, R**2
        self._covered = np.zeros(len(R), dtype=bool)

    def exceeds(self, diagonal: Array, limit: float) -> bool:
        """Whether an entry of U·diag(diagonal)·Rᵀ exceeds `limit`; Cauchy–Schwarz often decides."""
        sizes = np.abs(diagonal)
        bound = (self._U_squares @ sizes).max() * (self._R_squares @ sizes).max()
        return bound > limit**2 and max_abs((self.U * diagonal) @ self.rows) > limit

    def cover(self, samples: Indices) -> None:
        """Extend `rows` to span the unit vectors of these samples."""
        new = samples[~self._covered[samples]]
        if new.size:
            self._covered[new] = True
            self.rows = extend_row_basis(self.rows, one_hot(new, len(self._covered)))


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
    """The iterates in general. Z, E, Y₁ and Y₂ are coordinates in the basis `Data.rows`."""

    Z: Array
    L: Array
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
    new = Diagonals(Z, L, old.Y1 + mu * R1, old.Y2 + mu * R2, old.Y3 + mu * R3)
    if data.exceeds(new.Y1, lam):
        return None
    return new, largest_residual(data, data.U * R1, np.diag(R2), data.U * R3, tol)


def as_matrices(data: Data, old: Diagonals) -> State:
    """The matrices that the diagonals stand for."""
    U = data.U
    return State(np.diag(old.Z), U * old.L, 0 * U, U * old.Y1, np.diag(old.Y2), U * old.Y3)


def step_matrices(data: Data, old: State, lam: float, mu: float, tol: float) -> tuple[State, float]:
    """One iteration and its residual. With A = UΣ and B = ΣRᵀ, so that AᵀA = BBᵀ = Σ²:

    J = svt(Z + Y₂/μ, 1/μ) and K = svt(L + Y₃/μ, 1/μ)
    Z = (Σ² + I)⁻¹[Aᵀ(X − LB − E + Y₁/μ) + J − Y₂/μ]
    L = [(X − AZ − E + Y₁/μ)Bᵀ + K − Y₃/μ](Σ² + I)⁻¹
    E = soft(X − AZ − LB + Y₁/μ, λ/μ)
    """

    def widened(M: Array) -> Array:
        return np.pad(M, ((0, 0), (0, len(data.rows) - M.shape[1])))

    A, sigma, r = data.A, data.sigma, len(data.sigma)
    J = singular_value_threshold(old.Z + old.Y2 / mu, 1 / mu)
    K = singular_value_threshold(old.L + old.Y3 / mu, 1 / mu)
    target = widened(A) - old.E + old.Y1 / mu
    Z = (A.T @ (target - widened(old.L * sigma)) + J - old.Y2 / mu) / (sigma[:, None] ** 2 + 1)
    AZ = A @ Z
    L = ((target - AZ)[:, :r] * sigma + K - old.Y3 / mu) / (sigma**2 + 1)
    misfit = widened(A - L * sigma) - AZ
    E = update_E(data, misfit + old.Y1 / mu, lam / mu)
    R1, R2, R3 = widened(misfit) - E, widened(Z - J), L - K
    multipliers = widened(old.Y1) + mu * R1, widened(old.Y2) + mu * R2, old.Y3 + mu * R3
    return State(widened(Z), L, E, *multipliers), largest_residual(data, R1, R2, R3, tol)


def update_E(data: Data, coordinates: Array, t: float) -> Array:
    """soft(·, t) of the matrix with these coordinates, in a basis that has grown to hold it."""
    entries = coordinates @ data.rows
    samples = np.flatnonzero(np.maximum(entries.max(axis=0), -entries.min(axis=0)) > t)
    data.cover(samples)
    return soft_threshold(entries[:, samples], t) @ data.rows[:, samples].T


def largest_residual(data: Data, R1: Array, R2: Array, R3: Array, tol: float) -> float:
    """The largest entry of R₃, and once that is below `tol` also of the costlier R₁ and R₂."""
    largest = max_abs(R3)
    for R in (R2, R1):
        if largest < tol:
            largest = float(np.maximum(largest, max_abs(R @ data.rows)))
    return largest


def solve_latlrr(
    X: Array, *, lam: float, mu: float, rho: float, max_iter: int, tol: float
) -> tuple[Array, Trace]:
    """The d×d feature map of the last finite iterate, for X of shape d×n."""
    data = Data(X)
    state: Diagonals | State = Diagonals(*np.zeros((5, len(data.sigma))))

    def advance() -> tuple[Diagonals | State, float]:
        if isinstance(state, State):
            return step_matrices(data, state, lam, mu, tol)
        diagonal = step_diagonals(data, state, lam, mu, tol)
        return diagonal or step_matrices(data, as_matrices(data, state), lam, mu, tol)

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
            X.T,
            lam=self.lam,
            mu=self.mu,
            rho=self.rho,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        self._keep_trace(trace)
