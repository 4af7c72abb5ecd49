"""Co-regularised spectral clustering, in its pairwise form."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.preprocessing import normalize

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, NonNegative, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Matrix
from mvsub.numerics.iteration import Trace, iterate, objective_settled
from mvsub.numerics.kernels import squared_distances
from mvsub.numerics.kmeans import best_kmeans
from mvsub.numerics.subspaces import leading_eigenpairs
from mvsub.views.views import Views

# Lanczos iteration pays from this many samples per eigenvector.
_LANCZOS_ABOVE = 12


def normalised_kernel(X: Matrix) -> Array:
    """N = Δ^(−½)·K·Δ^(−½), for the Gaussian kernel K whose σ is the median of all distances."""
    K = squared_distances(X)
    # Where most samples coincide, the median is 0.
    K /= -2 * (np.median(K) or K.max() or 1)
    np.exp(K, out=K)
    scale = K.sum(axis=1) ** -0.5
    K *= scale
    K *= scale[:, None]
    return K


def update_U(N: Array, others: Sequence[Array], lam: float, k: int) -> Array:
    """The k leading eigenvectors of N + λ·Σ_u U_uU_uᵀ, a sum that large data never forms."""
    n = len(N)
    C = np.sqrt(lam) * np.hstack([np.empty((n, 0)), *others])
    if n <= _LANCZOS_ABOVE * k:
        return leading_eigenpairs(N + C @ C.T, k)[1]
    operator = LinearOperator(N.shape, lambda x: dsymv(1, N.T, x) + C @ (x @ C), dtype=N.dtype)
    return eigsh(operator, k, which="LA", v0=np.random.default_rng(0).random(n), tol=1e-8)[1]


def solve(
    N: Sequence[Array], k: int, lam: float, max_iter: int, tol: float
) -> tuple[list[Array], Trace]:
    """From each view's own eigenvectors, update the views 2, …, V and then 1, in turn."""
    U = [update_U(kernel, [], lam, k) for kernel in N]

    def step() -> dict[str, float]:
        for v in [*range(1, len(N)), 0]:
            U[v] = update_U(N[v], U[:v] + U[v + 1 :], lam, k)
        fit = sum(np.vdot(U_v, N_v @ U_v) for U_v, N_v in zip(U, N, strict=True))
        agreement = sum(np.sum((U_v.T @ U_u) ** 2) for U_v, U_u in combinations(U, 2))
        return {"objective": fit + lam * agreement}

    return U, iterate(step, max_iter, objective_settled(tol))


@estimator
class CoReg(Clusterer):
    """Spectral embeddings of the views, drawn towards each other and clustered side by side.

    Maximises Σ_v tr(U_vᵀN_vU_v) + λ·Σ_{v<u} ‖U_vᵀU_u‖² with U_vᵀU_v = I, where N_v is the
    normalised Gaussian kernel of view v as it is given. Kumar, Rai and Daumé, "Co-regularized
    Multi-view Spectral Clustering", NIPS 2011.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        lam: λ, the weight of agreement between views.
        max_iter: The most sweeps.
        tol: Stop once the objective changes by no more than this share.
        random_state: Seeds k-means.

    Attributes:
        embedding_: The U_v side by side, of shape (n, n_views·n_clusters).

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import CoReg
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = CoReg(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.embedding_.shape
        ((60,), (60, 6))
    """

    n_clusters: Count = AUTO
    lam: NonNegative = 0.01
    max_iter: Count = 10
    tol: NonNegative = 1e-4
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return 8 * n_samples**2 * (len(widths) + 1.5)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        N = [normalised_kernel(X) for X in views.matrices]
        U, trace = solve(N, self.n_clusters, self.lam, self.max_iter, self.tol)
        self._keep_trace(trace)
        self.embedding_ = np.hstack(U)
        return best_kmeans(normalize(self.embedding_), self.n_clusters, rng, n_init=10).labels_
