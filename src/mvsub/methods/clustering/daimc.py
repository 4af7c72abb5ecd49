"""DAIMC: doubly aligned incomplete multi-view clustering. Samples are rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.clustering.observed import ObservedView, unit_views
from mvsub.methods.parameters import AUTO, Count, NonNegative, Positive, Seed, estimator
from mvsub.numerics.arrays import EPS, Array, Indices, one_hot
from mvsub.numerics.iteration import iterate, objective_settled
from mvsub.numerics.kmeans import best_kmeans, narrowed
from mvsub.numerics.subspaces import thin_svd
from mvsub.views.views import Views

# The authors' guard against division by zero, and their limits on the inner loop of the H step.
_FLOOR = 1e-10
_H_ROUNDS, _H_TOL = 30, 1e-4


@dataclass
class State:
    """H (n×k), and each view's basis U_v and regression B_v (both d_v×k)."""

    H: Array
    U: list[Array]
    B: list[Array]


def first_clusters(view: ObservedView, k: int, n_init: int, rng: np.random.RandomState) -> Indices:
    """k-means on one view, with the absent samples at the mean: one point with their weight."""
    X = narrowed(view.X)
    stack = np.vstack if isinstance(X, np.ndarray) else sparse.vstack
    weights = np.append(np.ones(X.shape[0]), np.count_nonzero(~view.present))
    kmeans = KMeans(min(k, X.shape[0]), n_init=n_init, random_state=rng)
    found = kmeans.fit_predict(stack([X, X.mean(axis=0)[None]]), sample_weight=weights)
    labels = np.full(len(view.present), found[-1])
    labels[view.present] = found[:-1]
    return labels


def start(views: Sequence[ObservedView], labels: Sequence[Indices], k: int) -> State:
    """U_v = the centres of view v's clusters + 0.1, and H = their mean indicator + 0.1."""
    members = [one_hot(found, k) for found in labels]
    state = State(np.mean(members, axis=0) + 0.1, [], [])
    for view, Y in zip(views, members, strict=True):
        sums = view.X.T @ Y[view.present]
        sums += np.outer(view.X.mean(axis=0), Y[~view.present].sum(axis=0))
        state.U.append(sums / np.maximum(Y.sum(axis=0), 1) + 0.1)
    rescale(state)
    state.B = [update_B(U, np.full(len(U), 1e-5)) for U in state.U]
    return state


def update_U(view: ObservedView, H: Array, B: Array, alpha: float) -> Array:
    """Solve αBBᵀU + U·HᵀOH = XᵀOH + αB.

    In the eigenvectors of HᵀOH each column has the matrix αBBᵀ + θI, and BBᵀ has rank k.
    """
    H = H[view.present]
    theta, V = np.linalg.eigh(H.T @ H)
    theta = np.maximum(theta, len(theta) * EPS * theta[-1])
    W, sigma, _ = thin_svd(B)
    R = (view.X.T @ H + alpha * B) @ V
    inside = W.T @ R
    return (W @ (inside / (alpha * sigma[:, None] ** 2 + theta)) + (R - W @ inside) / theta) @ V.T


def update_H(views: Sequence[ObservedView], H: Array, U: Sequence[Array]) -> tuple[Array, float]:
    """Repeat H ← H∘√((A⁺ + HC⁻)/(A⁻ + HC⁺)); return H and Σ_v ‖O_v(X_v − HU_vᵀ)‖².

    A^± = Σ_v O_v(X_vU_v)^±, and row i takes C^± = Σ_v o_vi·(U_vᵀU_v)^±. Samples that have the same
    views share C, so they are sorted into blocks that take one product each.
    """
    present = np.column_stack([view.present for view in views])
    order = np.lexsort(present.T)
    present = present[order]
    firsts = np.flatnonzero(np.r_[True, (present[1:] != present[:-1]).any(axis=1)])
    blocks = list(map(slice, firsts, [*firsts[1:], len(H)]))
    A = np.zeros((2, *H.shape))
    for view, U_v in zip(views, U, strict=True):
        A += _parts(view.padded(view.X @ U_v)[order])
    C = np.tensordot(present[firsts], [_parts(U_v.T @ U_v) for U_v in U], axes=1)
    size, pull = sum(view.squared_norm for view in views), A[0] - A[1]

    H, HC, previous = H[order], np.empty_like(A), np.inf
    for done in range(_H_ROUNDS + 1):
        for rows, C_block in zip(blocks, C, strict=True):
            np.matmul(H[rows], C_block, out=HC[:, rows])
        loss = size - 2 * np.vdot(H, pull) + np.vdot(H, HC[0]) - np.vdot(H, HC[1])
        if done == _H_ROUNDS or (done > 1 and abs(loss - previous) < _H_TOL * previous):
            break
        HC += A[::-1]
        H *= np.sqrt(HC[1] / np.maximum(HC[0], _FLOOR))
        previous = loss
    return H[np.argsort(order)], float(loss)


def _parts(M: Array) -> Array:
    """M⁺ and M⁻, stacked: both non-negative, with M = M⁺ − M⁻."""
    return np.maximum([M, -M], 0)


def rescale(state: State) -> None:
    """Make each column of H sum to 1, leaving every HU_vᵀ as it is."""
    sums = np.maximum(state.H.sum(axis=0), EPS)
    state.H, state.U = state.H / sums, [U * sums for U in state.U]


def update_B(U: Array, ridge: Array) -> Array:
    """B = (UUᵀ + diag(ridge))⁻¹U, through the SVD of the d×k matrix diag(ridge)^(−½)·U."""
    root = np.sqrt(ridge)[:, None]
    W, sigma, Vt = thin_svd(U / root)
    return (W / root) @ ((sigma / (sigma**2 + 1))[:, None] * Vt)


def row_lengths(B: Array) -> Array:
    """The terms of ‖B‖₂,₁, kept off zero."""
    return np.sqrt(np.vecdot(B, B) + _FLOOR)


def step(
    state: State, views: Sequence[ObservedView], alpha: float, beta: float
) -> dict[str, float]:
    """Update every U_v, then H, then every B_v by one round of reweighted least squares."""
    U = [update_U(view, state.H, B, alpha) for view, B in zip(views, state.B, strict=True)]
    H, objective = update_H(views, state.H, U)
    state.H, state.U = H, U
    rescale(state)
    pairs = zip(state.U, state.B, strict=True)
    state.B = [update_B(U, beta / (2 * row_lengths(B))) for U, B in pairs]
    for U_v, B in zip(state.U, state.B, strict=True):
        misfit = B.T @ U_v - np.eye(B.shape[1])
        objective += alpha * (np.vdot(misfit, misfit) + beta * row_lengths(B).sum())
    return {"objective": objective}


@estimator
class DAIMC(Clusterer):
    """Factorises all views with one non-negative H, and aligns their bases by sparse regression.

    Minimises Σ_v ‖O_v(X_v − HU_vᵀ)‖² + α(‖B_vᵀU_v − I‖² + β‖B_v‖₂,₁) with H ≥ 0, on samples of unit
    length. O_v keeps the samples that have view v. Hu and Chen, "Doubly Aligned Incomplete
    Multi-view Clustering", IJCAI 2018.

    Args:
        n_clusters: The number of clusters, k, or "auto" to have it chosen.
        alpha: α, the weight of the alignment.
        beta: β, the weight of the row sparsity of B_v.
        n_init: Runs of k-means on each view, of which the best starts the solver.
        max_iter: The most iterations.
        tol: Stop when the objective changes by less than this share.
        random_state: Seeds k-means, at the start and at the end.

    Attributes:
        embedding_: H, (n, k), whose rows k-means clusters.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import DAIMC
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = DAIMC(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.embedding_.shape
        ((60,), (60, 3))
    """

    handles_missing_views = True

    n_clusters: Count = AUTO
    alpha: Positive = 1e-4
    beta: Positive = 1e4
    n_init: Count = 10
    max_iter: Count = 30
    tol: NonNegative = 1e-4
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        observed, k = unit_views(views), self.n_clusters
        state = start(observed, [first_clusters(view, k, self.n_init, rng) for view in observed], k)
        self._keep_trace(
            iterate(
                lambda: step(state, observed, self.alpha, self.beta),
                self.max_iter,
                objective_settled(self.tol),
            )
        )
        self.embedding_ = state.H
        return best_kmeans(self.embedding_, k, rng, n_init=10).labels_
