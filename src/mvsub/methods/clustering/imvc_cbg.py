"""IMVC-CBG, reconstructed: its authors released the solver in obfuscated form only."""

import numpy as np

from mvsub.methods import anchor_core
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, NonNegative, Seed, estimator
from mvsub.numerics.arrays import Indices
from mvsub.numerics.iteration import iterate, objective_settled
from mvsub.numerics.kmeans import best_kmeans
from mvsub.numerics.scaling import unit_rows
from mvsub.views.views import Views


@estimator
class IMVCCBG(Clusterer):
    """Learns anchors that all views share, and one bipartite graph Z from the samples to them.

    Minimises Σ_v a_v²·‖O_v(X_v − ZAᵀW_vᵀ)‖² + λ‖Z‖² on samples of unit length, with W_v and A
    orthonormal, and a and the rows of Z on the simplex. O_v keeps the samples that have view v.
    Wang et al., "Highly-efficient Incomplete Large-scale Multi-view Clustering with Consensus
    Bipartite Graph", CVPR 2022.

    Args:
        n_clusters: The number of clusters, k, or "auto" to have it chosen.
        lam: λ, which spreads each sample over more anchors.
        anchors_per_cluster: There are so many times k anchors.
        max_iter: The most iterations.
        tol: Stop when the objective changes by no more than this share.
        random_state: Seeds k-means.

    Attributes:
        embedding_: The k leading left singular vectors of Z, (n, k), whose rows k-means clusters.
        view_weights_: a, which sums to 1.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import IMVCCBG
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = IMVCCBG(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.embedding_.shape
        ((60,), (60, 3))
    """

    handles_missing_views = True

    n_clusters: Count = AUTO
    lam: NonNegative = 1.0
    anchors_per_cluster: Count = 1
    max_iter: Count = 51
    tol: NonNegative = 1e-3
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        Xs, k = [unit_rows(X) for X in views.matrices], self.n_clusters
        state = anchor_core.start(Xs, k, self.anchors_per_cluster * k)
        self._keep_trace(
            iterate(
                lambda: anchor_core.step(state, Xs, views.present, self.lam),
                self.max_iter,
                objective_settled(self.tol),
            )
        )
        self.embedding_, self.view_weights_ = anchor_core.embedding(state), state.a
        return best_kmeans(self.embedding_, k, rng, n_init=20).labels_
