"""LMVSC: large-scale multi-view subspace clustering. Samples and anchors are rows."""

import numpy as np
from scipy.optimize import nnls

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, Positive, Seed, estimator
from mvsub.numerics.arrays import EPS, Array, Indices, Matrix
from mvsub.numerics.kernels import densify_if_faster
from mvsub.numerics.kmeans import best_kmeans, narrowed
from mvsub.numerics.subspaces import truncated_svd
from mvsub.views.views import Views


def anchor_graph(X: Matrix, A: Array, alpha: float) -> Array:
    """For each sample x, the z on the simplex that minimises ‖x − Aᵀz‖² + α‖z‖².

    With RᵀR = AAᵀ + αI and Rᵀc = Ax, that is ‖Mz‖² for M = R − c1ᵀ, up to a constant. Its
    minimiser is the u ≥ 0 that minimises ‖Mu‖² + (1ᵀu − 1)², scaled to sum to 1.
    """
    m, centre = len(A), A.mean(axis=0)
    A = A - centre  # a shift of both x and the anchors leaves z as it is
    squares, Q = np.linalg.eigh(A @ A.T)
    roots = np.sqrt(np.maximum(squares, EPS * squares[-1]) + alpha)
    R = (Q * (roots / roots[-1])).T
    targets = (X @ A.T - centre @ A.T) @ (Q / (roots * roots[-1]))
    M, last = np.ones((m + 1, m)), np.eye(m + 1)[m]
    Z = np.empty_like(targets)
    for z, c in zip(Z, targets, strict=True):
        np.subtract(R, c[:, None], out=M[:m])
        z[:] = nnls(M, last, maxiter=30 * m)[0]
    return Z / Z.sum(axis=1, keepdims=True)


@estimator
class LMVSC(Clusterer):
    """Writes each sample as a mixture of anchors in each view, and clusters the mixtures.

    The anchors are k-means centres of the view as it is given. Kang et al., "Large-Scale
    Multi-View Subspace Clustering in Linear Time", AAAI 2020.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        n_anchors: m, the anchors of each view. It is raised to n_clusters, and cut to n.
        alpha: α, the weight of ‖z‖². Its effect depends on the scale of the views.
        random_state: Seeds k-means.

    Attributes:
        embedding_: The leading left singular vectors of [Z_1 … Z_V], (n, n_clusters).

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import LMVSC
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = LMVSC(n_clusters=3, n_anchors=6, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.embedding_.shape
        ((60,), (60, 3))
    """

    n_clusters: Count = AUTO
    n_anchors: Count = 50
    alpha: Positive = 1.0
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        m = min(max(self.n_anchors, self.n_clusters), views.n_samples)
        graphs = []
        for X in map(narrowed, map(densify_if_faster, views.matrices)):
            anchors = best_kmeans(X, m, rng, n_init=10, max_iter=100).cluster_centers_
            graphs.append(anchor_graph(X, anchors, self.alpha))
        self.embedding_ = truncated_svd(np.hstack(graphs), self.n_clusters)[0]
        return best_kmeans(self.embedding_, self.n_clusters, rng, n_init=10, max_iter=100).labels_
