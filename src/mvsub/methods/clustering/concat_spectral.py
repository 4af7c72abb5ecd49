"""The clustering control: spectral clustering of the concatenated views."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import Count, Seed, estimator
from mvsub.methods.views import Views
from mvsub.numerics.arrays import Indices, Matrix, Sparse, dense
from mvsub.numerics.graphs import nearest_neighbours, neighbour_graph, symmetrise
from mvsub.numerics.scaling import z_score
from mvsub.numerics.spectral import spectral_clustering

_MOSTLY_ZERO = 0.75


def is_mostly_zero(X: Matrix) -> bool:
    """Whether over three quarters of the cells are zero, however the view is stored."""
    return bool((X != 0).sum() < (1 - _MOSTLY_ZERO) * X.shape[0] * X.shape[1])


def concatenate_scaled(matrices: Sequence[Matrix]) -> Matrix:
    """The views side by side: z-scored, or with rows of one length if they are mostly zero.

    Z-scores would let a text's rarest words decide its neighbours. A z-scored row's squared
    length averages its view's width, so rows of text are stretched to match the average view.
    """
    counts = [sparse.csr_array(X) for X in matrices if is_mostly_zero(X)]
    scores = [z_score(dense(X)) for X in matrices if not is_mostly_zero(X)]
    if not counts:
        return np.hstack(scores)
    length = np.sqrt(np.mean([X.shape[1] for X in scores])) if scores else 1.0
    return sparse.hstack([*scores, *(length * _unit_rows(X) for X in counts)], format="csr")


def _unit_rows(X: Sparse) -> Sparse:
    """An empty row gets a feature of its own; at the origin it would be everyone's neighbour."""
    own = sparse.eye_array(X.shape[0], format="csr")[:, (X != 0).sum(axis=1) == 0]
    return sparse.hstack([normalize(X), own], format="csr")


@estimator
class ConcatSpectral(Clusterer):
    """Spectral clustering of one nearest-neighbour graph on all views side by side.

    Args:
        n_clusters: The number of clusters.
        n_neighbors: How many other samples each sample is linked to, if there are that many.
        random_state: Seeds k-means.

    Attributes:
        affinity_: The sparse graph: 1 between mutual neighbours and ½ between one-sided ones.
    """

    n_clusters: Count = 8
    n_neighbors: Count = 10
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        k = min(self.n_neighbors, views.n_samples - 1)
        _, neighbours = nearest_neighbours(concatenate_scaled(views.matrices), k)
        self.affinity_ = symmetrise(neighbour_graph(np.ones(neighbours.shape), neighbours))
        return spectral_clustering(self.affinity_, self.n_clusters, rng)
