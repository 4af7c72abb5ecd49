"""The base class of clustering methods."""

import pkgutil
import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state

from mvsub.diagnostics.evidence import NO_EVIDENCE, NoEvidenceWarning, lacks_groups
from mvsub.methods.base import PairedMethod
from mvsub.methods.memory import explaining_memory
from mvsub.methods.parameters import is_auto
from mvsub.numerics.arrays import Indices
from mvsub.views.views import Views

# Named and not imported: it builds on this module, and only runs that use it depend on its code.
COUNT_CHOOSER = "mvsub.methods.auto.cluster_count:choose_count"


class Clusterer(ClusterMixin, PairedMethod):
    """Groups the samples of paired views into `n_clusters` clusters.

    A subclass has the parameter `n_clusters`, and implements `_fit`. Its generator is seeded by
    the parameter `random_state`, or by 0 if there is none. One that clusters a similarity matrix
    keeps it as `affinity_`. With `n_clusters="auto"`, the default of mvsub's own clusterers, the
    number is chosen in `AutoClusterer`'s graph of the views, and `_fit` finds it in `n_clusters`.

    Attributes:
        labels_: The cluster of every sample given to `fit`, numbered from 0.
        n_clusters_: The number of clusters that was given or chosen.
        n_clusters_runner_up_: If it was chosen, the number that nearly tied with it, if any did.
        n_clusters_evidence_: If it was chosen, the columns of a table with a row per candidate:
            "n_clusters", its "score", the parts of that score, and the "stability" of the best few.

    Examples:
        A subclass that clusters the views side by side:

        >>> import numpy as np
        >>> from sklearn.cluster import KMeans
        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import Clusterer
        >>> class Joined(Clusterer):
        ...     def __init__(self, n_clusters="auto"):
        ...         self.n_clusters = n_clusters
        ...     def _fit(self, views, rng):
        ...         kmeans = KMeans(self.n_clusters, random_state=rng)
        ...         return kmeans.fit_predict(np.hstack(views.matrices))
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> Joined().fit([X[:, :12], X[:, 12:]]).n_clusters_
        3
    """

    task: ClassVar[str] = "clustering"
    scalable_alternative: ClassVar[str] = "auto_cluster (AutoClusterer)"
    automatic: ClassVar[tuple[str, ...]] = ("n_clusters",)
    # A published method does only what was published, so that its time is its own.
    warns_of_noise: ClassVar[bool] = False

    n_clusters: int

    n_clusters_: int | None = None
    n_clusters_runner_up_: int | None = None
    n_clusters_evidence_: dict[str, Any] | None = None

    def fit(self, Xs: Any, y: Any = None, present: Any = None, aligned: Any = None) -> Self:
        """Cluster (n_samples, n_features) views. y is ignored."""
        with explaining_memory(self, Xs):
            views = self._training_views(Xs, present, aligned)
            self._cluster(views)
        if self.warns_of_noise and lacks_groups(views):
            warnings.warn(NO_EVIDENCE, NoEvidenceWarning, stacklevel=2)
        return self

    def _cluster(self, views: Views) -> None:
        asked = self.n_clusters
        count, runner_up, evidence = asked, None, None
        if is_auto(asked):
            count, runner_up, evidence = pkgutil.resolve_name(COUNT_CHOOSER)(self, views)
        if isinstance(count, str) or not 2 <= count < views.n_samples:
            raise ValueError(
                f"n_clusters must be at least 2 and below the number of samples "
                f"({views.n_samples}), or 'auto', but is {count}."
            )
        rng = check_random_state(getattr(self, "random_state", 0))
        self.n_clusters = count
        try:
            self.labels_ = self._fit(views, rng)
        finally:
            self.n_clusters = asked
        self.n_clusters_, self.n_clusters_evidence_ = count, evidence
        self.n_clusters_runner_up_ = runner_up

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        """Return the cluster of each sample."""
        raise NotImplementedError
