"""FPMVS-CAG, reconstructed: its authors released the solver in obfuscated form only."""

import numpy as np
from sklearn.preprocessing import normalize

from mvsub.methods import anchor_core
from mvsub.methods.by_kind import standardised
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, NonNegative, Seed, estimator
from mvsub.numerics.arrays import Indices
from mvsub.numerics.iteration import iterate, objective_settled
from mvsub.numerics.kmeans import best_kmeans
from mvsub.views.views import Views

_FEWEST_SWEEPS = 10


@estimator
class FPMVS(Clusterer):
    """Learns n_clusters anchors that all views share, and each sample's mixture of them.

    Minimises Σ_v a_v²·‖X_v − ZAᵀW_vᵀ‖² with W_v and A orthonormal, and a and the rows of Z on the
    simplex. Features are z-scored first; counts and graphs get rows of unit length. Wang et al.,
    "Fast Parameter-Free Multi-View Subspace Clustering with Consensus Anchor Guidance", IEEE TIP
    31, 2022. The steps are those of the sister method SMVSC.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen. It is also the number of
            anchors and of their dimensions.
        exact_z_step: SMVSC's program omits a_v² from the numerator of its Z step. True does not.
        max_iter: The most sweeps.
        tol: From the tenth sweep on, stop once the objective changes by no more than this share.
        random_state: Seeds k-means. The solver starts from the first samples and features.

    Attributes:
        view_weights_: The a_v, which sum to 1.
        embedding_: The left singular vectors of Z, (n, n_clusters).

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import FPMVS
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = FPMVS(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.embedding_.shape
        ((60,), (60, 3))
    """

    n_clusters: Count = AUTO
    exact_z_step: bool = False
    max_iter: Count = 51
    tol: NonNegative = 1e-3
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        Xs, settled = standardised(views), objective_settled(self.tol)
        state = anchor_core.start(Xs, self.n_clusters, self.n_clusters)
        trace = iterate(
            lambda: anchor_core.step(state, Xs, views.present, 0, weigh_views=self.exact_z_step),
            self.max_iter,
            lambda history: len(history["objective"]) >= _FEWEST_SWEEPS and settled(history),
        )
        self._keep_trace(trace)
        self.view_weights_, self.embedding_ = state.a, anchor_core.embedding(state)
        return best_kmeans(normalize(self.embedding_), self.n_clusters, rng, n_init=50).labels_
