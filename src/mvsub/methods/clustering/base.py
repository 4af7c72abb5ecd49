"""The base class of clustering methods."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state

from mvsub.methods.assurance.evidence import NO_EVIDENCE, NoEvidenceWarning, lacks_groups
from mvsub.methods.base import PairedMethod
from mvsub.methods.parameters import Seed
from mvsub.methods.views import Views
from mvsub.numerics.arrays import Indices


class Clusterer(ClusterMixin, PairedMethod):
    """Groups the samples of paired views into `n_clusters` clusters.

    A subclass has the parameters `n_clusters` and `random_state`, and implements `_fit`. One that
    clusters a similarity matrix keeps it as `affinity_`.

    Attributes:
        labels_: The cluster of every sample given to `fit`, numbered from 0.
    """

    task: ClassVar[str] = "clustering"
    scalable_alternative: ClassVar[str] = "auto_cluster (AutoClusterer)"
    # A published method does only what was published, so that its time is its own.
    warns_of_noise: ClassVar[bool] = False

    n_clusters: int
    random_state: Seed

    def fit(self, Xs: Any, y: Any = None, present: Any = None) -> Self:
        """Cluster (n_samples, n_features) views. y is ignored."""
        views = self._training_views(Xs, present)
        if not 2 <= self.n_clusters < views.n_samples:
            raise ValueError(
                f"n_clusters must be at least 2 and below the number of samples "
                f"({views.n_samples}), but is {self.n_clusters}."
            )
        self.labels_ = self._fit(views, check_random_state(self.random_state))
        if self.warns_of_noise and lacks_groups(views):
            warnings.warn(NO_EVIDENCE, NoEvidenceWarning, stacklevel=2)
        return self

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        """Return the cluster of each sample."""
        raise NotImplementedError
