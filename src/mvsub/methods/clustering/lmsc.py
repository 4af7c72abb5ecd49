"""LMSC: latent multi-view subspace clustering. In the solver, samples are columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.clustering.compactness import warn_of_missed_groups
from mvsub.methods.parameters import AUTO, Count, NonNegative, Positive, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Matrix, max_row_sum
from mvsub.numerics.iteration import Trace, iterate, residual_below
from mvsub.numerics.proximal import shrink_columns
from mvsub.numerics.row_space import row_space_coordinates
from mvsub.numerics.scaling import unit_rows
from mvsub.numerics.solves import inverse_positive, shifted_gram
from mvsub.numerics.spectral import coefficient_affinity, spectral_clustering
from mvsub.numerics.subspaces import quick_polar
from mvsub.numerics.thin_product import ThinProduct, solve_complement, threshold_product
from mvsub.views.views import Views

_FIRST_MU, _GROWTH, _LARGEST_MU = 1e-4, 1.2, 1e6
_RIDGE = 1e-6


@dataclass
class State:
    """Each U is a multiplier Y divided by μ. E = [E₁; E₂] and U = [U₁; U₂] are stacked."""

    X: Array
    H: Array
    E: Array
    U: Array
    Z: ThinProduct
    U3: ThinProduct
    mu: float = _FIRST_MU


def solve(
    X: Matrix,
    H: Array,
    *,
    lam: float = 0.1,
    exact_h_step: bool = False,
    max_iter: int = 100,
    tol: float = 1e-6,
) -> tuple[State, Trace]:
    """Solve for the stacked d×n views X, from the K×n start H."""
    K, n = H.shape
    coordinates = row_space_coordinates(X.T, min_rows=K)
    E, U = np.zeros((2, len(coordinates) + K, n))
    state = State(coordinates, H, E, U, ThinProduct.zeros(n, n), ThinProduct.zeros(n, n))
    sign = 1 if exact_h_step else -1
    return state, iterate(lambda: step(state, lam, sign, tol), max_iter, residual_below(tol))


def step(state: State, lam: float, sign: int, tol: float) -> dict[str, float]:
    """One iteration, in the order of the authors' program."""
    d, previous_U3 = len(state.X), state.U3
    next_mu = min(_GROWTH * state.mu, _LARGEST_MU)
    decay = state.mu / next_mu
    target, F = state.X - state.E[:d] + state.U[:d], state.E[d:] - state.U[d:]
    P = quick_polar(target @ state.H.T)
    state.H = sign * update_latent(state, P.T @ target, F)
    G = update_coefficients(state, F, lam / state.mu)
    residual = update_errors(state, P, F + G, decay)
    state.U3, state.mu = ThinProduct(state.H.T, -decay * G), next_mu
    if residual < tol:  # J − Z is n×n, so it is formed only when it can decide the stop
        gap = ThinProduct.sum(previous_U3, ThinProduct(state.H.T, G))
        residual = max(residual, max_row_sum(gap.dense()))
    return {"residual": residual}


def update_latent(state: State, A: Array, F: Array) -> Array:
    """H = (A + F·Tᵀ)·((1 + 10⁻⁶/μ)·I + TTᵀ)⁻¹ for A = Pᵀ(X − E₁ + U₁), F = E₂ − U₂, T = I − Z."""
    return solve_complement(A + F - state.Z.T.premultiplied(F), state.Z, 1 + _RIDGE / state.mu)


def update_coefficients(state: State, F: Array, t: float) -> Array:
    """J = svt(Z − U₃, t), then Z = (HᵀH + I)⁻¹·(Hᵀ(H − F) + J + U₃).

    By Woodbury's identity Z = J + U₃ + HᵀG, for the G that is returned. Then H − HZ = F + G, and
    the next Y₃ is −μ·HᵀG. So Z has at most the rank of J plus 2K.
    """
    H, Z, U3 = state.H, state.Z, state.U3
    right = Z.right.copy()
    right[len(right) - len(U3.right) :] -= U3.right  # the last left factor of Z is that of U₃
    M = ThinProduct.sum(threshold_product(ThinProduct(Z.left, right), t), U3)
    G = inverse_positive(shifted_gram(H)) @ (H - F - M.premultiplied(H))
    state.Z = ThinProduct.sum(M, ThinProduct(H.T, G))
    return G


def update_errors(state: State, P: Array, HT: Array, decay: float) -> float:
    """E = the columns of [X − PH; H − HZ] + U shrunk by 1/μ, then Y += μ·(residual).

    Returns the larger residual. X is in rotated coordinates, so its residual is measured by the
    sum of column norms, which bounds the largest row sum in any coordinates.
    """
    d = len(state.X)
    R = np.empty_like(state.U)
    np.subtract(state.X, P @ state.H, out=R[:d])
    R[d:] = HT
    state.U += R
    state.E = shrink_columns(state.U, 1 / state.mu)
    R -= state.E
    state.U -= state.E
    state.U *= decay
    return max(np.sqrt(np.einsum("ij,ij->j", R[:d], R[:d])).sum(), max_row_sum(R[d:]))


@estimator
class LMSC(Clusterer):
    """Clusters by a low-rank self-representation of one latent matrix that explains all views.

    With X the views stacked, each with columns of unit length, it solves

        min ‖[E₁; E₂]‖₂,₁ + λ·‖Z‖_*  s.t.  X = PH + E₁,  H = HZ + E₂,  PᵀP = I

    by ADMM, and cuts the graph |Z| + |Z|ᵀ. Zhang, Hu, Fu, Zhu and Cao, "Latent Multi-view Subspace
    Clustering", CVPR 2017.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        lam: λ, the weight of the nuclear norm.
        n_components: K, the number of latent features; at most the views' total width is used.
        exact_h_step: The authors' program negates the minimiser in its H step. True does not.
        max_iter: The most iterations.
        tol: Stop when every residual's largest absolute row sum is below this.
        random_state: Draws H and the starts of k-means.

    Attributes:
        affinity_: (n_samples, n_samples), symmetric.
        representation_: Hᵀ, one row per sample.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import LMSC
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = LMSC(n_clusters=3, n_components=3, random_state=0)
        >>> model = model.fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    n_clusters: Count = AUTO
    lam: Positive = 0.1
    n_components: Count = 100
    exact_h_step: bool = False
    max_iter: Count = 100
    tol: NonNegative = 1e-6
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        rows = min(sum(widths), n_samples) + 2 * self.n_components
        return 8 * n_samples * (3 * n_samples + 8 * rows + 2 * sum(widths))

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        units = [unit_rows(X) for X in views.matrices]
        if any(map(sparse.issparse, units)):
            X = sparse.hstack([sparse.csr_array(unit) for unit in units], format="csr")
        else:
            X = np.hstack(units)
        state, trace = solve(
            X.T,
            rng.random_sample((min(self.n_components, X.shape[1]), views.n_samples)),
            lam=self.lam,
            exact_h_step=self.exact_h_step,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        self._keep_trace(trace)
        self.representation_ = state.H.T
        self.affinity_ = coefficient_affinity(state.Z.dense())
        labels = spectral_clustering(self.affinity_, self.n_clusters, rng)
        warn_of_missed_groups(units, labels, "LMSC", "Lower n_components to n_clusters")
        return labels
