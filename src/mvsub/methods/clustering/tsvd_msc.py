"""t-SVD-MSC: subspace clustering by tensor multi-rank minimisation. Samples are columns."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, NonNegative, Positive, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Matrix
from mvsub.numerics.iteration import iterate, residual_below
from mvsub.numerics.kernels import densify_if_faster
from mvsub.numerics.proximal import shrink_columns
from mvsub.numerics.row_space import row_space
from mvsub.numerics.scaling import unit_rows
from mvsub.numerics.spectral import coefficient_affinity, spectral_clustering
from mvsub.numerics.tubal import from_spectrum, threshold_slices, to_spectrum
from mvsub.views.views import Views

_FIRST_MU, _LARGEST_MU = 1e-4, 1e11


@dataclass
class State:
    """Each view is X_v = diag(σ)·Bᵀ in its principal axes, and `rows[v]` are its rows in a stack.

    The Z step changes only BᵀZ_v, so Z and W are needed only in those coordinates, and the copy G
    is the one tensor. G and B stay Fourier transforms throughout. The penalties μ and ρ are equal.
    """

    rows: list[slice]
    B: list[Array]
    G: Array  # (V, 2f, n)
    sigma: Array  # a column; this and the rest are stacks
    X: Array
    E: Array
    R: Array  # X − XZ
    U: Array  # Y/μ
    g: Array  # BᵀG
    w: Array  # BᵀW/μ
    mu: float = _FIRST_MU


def start(Xs: Sequence[Matrix], dtype: str) -> State:
    """All unknowns are zero. These views have their samples as rows."""
    sigmas, bases = zip(*map(row_space, Xs), strict=True)
    rows = [slice(*ends) for ends in pairwise(accumulate(map(len, sigmas), initial=0))]
    B = [to_spectrum(Bt.T).astype(dtype) for Bt in bases]
    sigma = np.concatenate(sigmas, dtype=dtype)[:, None]
    X = sigma * np.vstack(bases, dtype=dtype)
    G = np.zeros((len(B), len(B[0]), X.shape[1]), dtype)
    E, U, g, w = np.zeros((4, *X.shape), dtype)
    return State(rows, B, G, sigma, X, E, X.copy(), U, g, w)


def update_Z(state: State, rows: slice) -> Array:
    """BᵀZ_v, for Z_v = (I + X_vᵀX_v)⁻¹·(X_vᵀ(X_v − E_v + Y_v/μ) + G_v − W_v/μ)."""
    sigma = state.sigma[rows]
    target = state.X[rows] - state.E[rows] + state.U[rows]
    return (sigma * target + state.g[rows] - state.w[rows]) / (1 + sigma**2)


def update_G(state: State, z: Array) -> None:
    """G = Z + W/μ with its slices thresholded at 1/μ. Outside the row spaces, Z + W/μ = G."""
    for G, B, rows in zip(state.G, state.B, state.rows, strict=True):
        G += B @ (z[rows] + state.w[rows] - state.g[rows])
    threshold_slices(state.G, 1 / state.mu)
    for G, B, rows in zip(state.G, state.B, state.rows, strict=True):
        np.matmul(B.T, G, out=state.g[rows])


def step(state: State, lam: float) -> dict[str, float]:
    """For each view: Z_v, the errors of all views, and Y_v. Then G and W, and μ doubles."""
    z = np.empty_like(state.X)
    for rows in state.rows:
        z[rows] = update_Z(state, rows)
        state.R[rows] = state.X[rows] - state.sigma[rows] * z[rows]
        state.E = shrink_columns(state.R + state.U, lam / state.mu)
        state.U[rows] += state.R[rows] - state.E[rows]
    update_G(state, z)
    gap = z - state.g
    state.w += gap
    next_mu = min(2 * state.mu, _LARGEST_MU)
    state.U *= state.mu / next_mu
    state.w *= state.mu / next_mu
    state.mu = next_mu
    norm = np.linalg.norm
    errors = norm(state.R - state.E) / norm(state.X), norm(gap) / (norm(z) or 1)
    return {"residual": float(max(errors))}


@estimator
class TSVDMSC(Clusterer):
    """Clusters by self-representations of the views that have a low rank as one tensor.

    With samples as columns of unit length, it solves min ‖𝒵‖_⊛ + λ·‖[E_1; …; E_V]‖₂,₁ s.t.
    X_v = X_vZ_v + E_v by ADMM, and cuts the graph Σ_v (|Z_v| + |Z_v|ᵀ). Xie et al., "On Unifying
    Multi-view Self-Representations for Clustering by Tensor Multi-rank Minimization", IJCV 126,
    2018.

    The norm's Fourier transform runs along the samples, so **samples sorted by class leak their
    labels**. Shuffle them first, as the runner does.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        lam: λ, the weight of the errors. The default suits text; uncentred features may need 0.2.
        max_iter: The most iterations.
        tol: Stop when both constraints hold to this relative error.
        dtype: The solver's precision.
        random_state: Seeds k-means; the solver starts from zero.

    Attributes:
        affinity_: (n_samples, n_samples), symmetric.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import TSVDMSC
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = TSVDMSC(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    n_clusters: Count = AUTO
    lam: Positive = 0.05
    max_iter: Count = 200
    tol: NonNegative = 1e-3
    dtype: Literal["float32", "float64"] = "float32"
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        ranks = sum(min(width, n_samples) for width in widths)
        size = np.dtype(self.dtype).itemsize
        return n_samples * (size * (n_samples * len(widths) + 12 * ranks) + 32 * n_samples)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        state = start([unit_rows(densify_if_faster(X)) for X in views.matrices], self.dtype)
        if not state.X.size:
            raise ValueError("TSVDMSC cannot cluster samples that are zero in every view.")
        trace = iterate(lambda: step(state, self.lam), self.max_iter, residual_below(self.tol))
        self._keep_trace(trace)
        self.affinity_ = np.zeros((views.n_samples, views.n_samples))
        for G in state.G:
            self.affinity_ += coefficient_affinity(from_spectrum(G, views.n_samples))
        if not self.affinity_.any():
            warnings.warn(
                "t-SVD-MSC's coefficients are all zero, so its clusters are arbitrary. Raise lam "
                "or max_iter.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return spectral_clustering(self.affinity_, self.n_clusters, rng)
