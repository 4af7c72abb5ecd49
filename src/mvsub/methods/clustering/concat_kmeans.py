"""The simplest clustering control: k-means on the concatenated views."""

from typing import Literal

import numpy as np

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.concatenation import concatenate_scaled
from mvsub.methods.parameters import AUTO, Count, Seed, estimator
from mvsub.numerics.arrays import Indices
from mvsub.numerics.kernels import densify_if_faster
from mvsub.numerics.kmeans import best_kmeans, narrowed, random_partition_means
from mvsub.views.views import Views


@estimator
class ConcatKMeans(Clusterer):
    """k-means on all views side by side, scaled as for `ConcatSpectral`.

    It is what OPMC computes: Liu et al., "One-pass Multi-view Clustering for Large-scale Data",
    ICCV 2021.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        init: "partition" starts from the means of random groups, as OPMC does.
        n_init: The number of starts. The one with the lowest inertia is kept.
        random_state: Draws the starts.

    Attributes:
        embedding_: Each sample's distance to each centre, (n, n_clusters).
        inertia_: The sum of squared distances from the samples to their centres.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import ConcatKMeans
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = ConcatKMeans(n_clusters=3, random_state=0).fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.embedding_.shape
        ((60,), (60, 3))
    """

    n_clusters: Count = AUTO
    init: Literal["partition", "k-means++"] = "partition"
    n_init: Count = 100
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        X = narrowed(densify_if_faster(concatenate_scaled(views.matrices, views.kinds)))
        init = random_partition_means if self.init == "partition" else self.init
        kmeans = best_kmeans(X, self.n_clusters, rng, init=init, n_init=self.n_init)
        self.embedding_, self.inertia_ = kmeans.transform(X), kmeans.inertia_
        return kmeans.labels_
