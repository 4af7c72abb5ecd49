"""LRR: low-rank representation of one view. In the solver, samples are columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.clustering.compactness import warn_of_missed_groups
from mvsub.methods.parameters import AUTO, Count, NonNegative, Positive, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Matrix, max_abs
from mvsub.numerics.iteration import Trace, iterate, residual_below
from mvsub.numerics.proximal import shrink_columns, soft_threshold
from mvsub.numerics.row_space import row_space
from mvsub.numerics.scaling import unit_rows
from mvsub.numerics.spectral import coefficient_affinity, spectral_clustering
from mvsub.numerics.warm_threshold import WarmThreshold
from mvsub.views.views import Views

_FIRST_MU, _GROWTH, _LARGEST_MU = 1e-6, 1.1, 1e10


@dataclass
class State:
    """In the data's principal axes, X = diag(σ)·Vᵀ and the dictionary A = XV is diag(σ).

    Every matrix is r×n, and each U is a multiplier Y divided by μ. For as long as E is zero, which
    is about half of the iterations, each of them is diag(c)·Vᵀ, and only the column c is kept.
    """

    sigma: Array  # a column
    X: Array
    Z: Array
    E: Array
    U1: Array
    U2: Array
    threshold: WarmThreshold
    Vt: Array | None  # None once the matrices are kept in full
    mu: float = _FIRST_MU

    def full(self, A: Array) -> Array:
        return A if self.Vt is None else A * self.Vt

    def longest_column(self, A: Array) -> float:
        A = self.full(A)
        return float(np.einsum("ij,ij->j", A, A).max() ** 0.5)

    def expand(self) -> None:
        self.X, self.Z, self.U1, self.U2 = map(self.full, (self.X, self.Z, self.U1, self.U2))
        self.Vt = None


def solve(
    X: Matrix, *, lam: float = 0.5, max_iter: int = 1000, tol: float = 1e-8
) -> tuple[Array, Trace]:
    """The n×n coefficients of a d×n matrix, dense or sparse."""
    sigma, Vt = row_space(X.T)
    if not len(sigma):
        raise ValueError("LRR cannot cluster a view that is zero throughout. Leave it out.")
    Z, E, U1, U2 = np.zeros((4, len(sigma), 1))
    state = State(sigma[:, None], sigma[:, None], Z, E, U1, U2, WarmThreshold(1e-10), Vt)
    trace = iterate(lambda: step(state, lam), max_iter, residual_below(tol))
    return Vt.T @ state.full(state.Z), trace


def step(state: State, lam: float) -> dict[str, float]:
    """J = svt(Z + U₂, 1/μ); Z; E = the columns of X − AZ + U₁ shrunk by λ/μ; the multipliers."""
    threshold = state.threshold if state.Vt is None else soft_threshold
    J = threshold(state.Z + state.U2, 1 / state.mu)
    state.Z = update_coefficients(state, J)
    R1: Array = state.X - state.sigma * state.Z
    R2: Array = state.Z - J
    if state.Vt is not None and state.longest_column(R1 + state.U1) > lam / state.mu:
        R1, R2 = state.full(R1), state.full(R2)
        state.expand()
    if state.Vt is None:
        state.E = shrink_columns(R1 + state.U1, lam / state.mu)
        R1 -= state.E
    next_mu = min(_GROWTH * state.mu, _LARGEST_MU)
    for U, R in ((state.U1, R1), (state.U2, R2)):
        U += R
        U *= state.mu / next_mu
    state.mu = next_mu
    # A column's norm bounds its entries in the original coordinates too.
    return {"residual": max(state.longest_column(R1), max_abs(state.full(R2)))}


def update_coefficients(state: State, J: Array) -> Array:
    """Z = (AᵀA + I)⁻¹·(Aᵀ(X − E + U₁) + J − U₂)."""
    Z = state.X - state.E
    Z += state.U1
    Z *= state.sigma
    Z += J
    Z -= state.U2
    Z *= 1 / (state.sigma**2 + 1)
    return Z


@estimator
class LRR(Clusterer):
    """Clusters one view by its lowest-rank self-representation.

    With samples as columns of unit length, it solves min ‖Z‖_* + λ·‖E‖₂,₁ s.t. X = XZ + E by
    inexact ALM, and cuts the graph |Z| + |Z|ᵀ. Liu, Lin, Yan, Sun, Yu and Ma, "Robust Recovery of
    Subspace Structures by Low-Rank Representation", IEEE TPAMI 35(1), 2013.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        lam: λ, the weight of the errors. A larger one gives Z a higher rank.
        max_iter: The most iterations.
        tol: Stop when every entry of the residuals is below this.
        random_state: Seeds k-means; the solver starts from zero.

    Attributes:
        affinity_: (n_samples, n_samples), symmetric.

    Examples:
        One view of shape (n_samples, n_features) gives a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import LRR
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = LRR(n_clusters=3, lam=0.2, random_state=0).fit([X])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    single_view: ClassVar[bool] = True

    n_clusters: Count = AUTO
    lam: Positive = 0.5
    max_iter: Count = 1000
    tol: NonNegative = 1e-8
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        rank = min(max(widths), n_samples)
        return 8 * n_samples * max(3 * n_samples, n_samples + 14 * rank)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        X = unit_rows(views.matrices[0]).T
        Z, trace = solve(X, lam=self.lam, max_iter=self.max_iter, tol=self.tol)
        self._keep_trace(trace)
        self.affinity_ = coefficient_affinity(Z)
        labels = spectral_clustering(self.affinity_, self.n_clusters, rng)
        warn_of_missed_groups([X.T], labels, "LRR", "Lower lam")
        return labels
