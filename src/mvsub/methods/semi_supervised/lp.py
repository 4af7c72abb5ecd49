"""Label propagation on one view."""

from typing import ClassVar

from mvsub.methods.parameters import Count, Seed, estimator
from mvsub.methods.semi_supervised.base import SemiSupervisedClassifier
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.graphs import adaptive_graph, laplacian, symmetrise
from mvsub.numerics.harmonic import harmonic
from mvsub.views.views import Views


@estimator
class LP(SemiSupervisedClassifier):
    """Harmonic functions on the adaptive-neighbour graph of one view, taken as it is.

    Minimises tr(FᵀLF) with the labelled rows of F fixed. Zhu, Ghahramani and Lafferty,
    "Semi-Supervised Learning Using Gaussian Fields and Harmonic Functions", ICML 2003.

    Args:
        n_neighbors: Neighbours of each sample in the graph.
        random_state: Unused: the method is deterministic.

    Attributes:
        graph_: The sparse (n, n) similarities. Each row sums to 1.

    Examples:
        One view of shape (n_samples, n_features) and a few labels give a class for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import LP
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> y[15:] = -1  # unlabelled
        >>> model = LP().fit([X], y)
        >>> model.transduction_.shape, model.label_scores_.shape
        ((60,), (60, 3))
    """

    single_view: ClassVar[bool] = True

    n_neighbors: Count = 9
    random_state: Seed = None

    def _fit(self, views: Views, labels: Indices) -> Array:
        self._check_neighbours(views.n_samples, self.n_neighbors)
        self.graph_ = adaptive_graph(views.matrices[0], self.n_neighbors)
        return harmonic(laplacian(symmetrise(self.graph_)), labels, len(self.classes_))
