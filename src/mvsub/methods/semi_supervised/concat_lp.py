"""The control for semi-supervised methods: label propagation on all features side by side."""

from mvsub.methods.concatenation import concatenate_scaled
from mvsub.methods.parameters import Count, Seed, estimator
from mvsub.methods.semi_supervised.base import SemiSupervisedClassifier
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.graphs import adaptive_graph, laplacian, symmetrise
from mvsub.numerics.harmonic import harmonic
from mvsub.views.views import Views


@estimator
class ConcatLP(SemiSupervisedClassifier):
    """Harmonic functions on the adaptive-neighbour graph of the concatenated, z-scored views.

    It learns nothing about the views, so it shows what a multi-view method has to beat. A view
    of counts, such as text, gets rows of one length instead of z-scores.

    Args:
        n_neighbors: Neighbours of each sample in the graph.
        random_state: Unused: the method is deterministic.

    Attributes:
        graph_: The sparse (n, n) similarities. Each row sums to 1.

    Examples:
        Views of shape (n_samples, n_features) and a few labels give a class for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import ConcatLP
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> y[15:] = -1  # unlabelled
        >>> model = ConcatLP().fit([X[:, :12], X[:, 12:]], y)
        >>> model.transduction_.shape, model.label_scores_.shape
        ((60,), (60, 3))
    """

    n_neighbors: Count = 9
    random_state: Seed = None

    def _fit(self, views: Views, labels: Indices) -> Array:
        self._check_neighbours(views.n_samples, self.n_neighbors)
        self.graph_ = adaptive_graph(
            concatenate_scaled(views.matrices, views.kinds), self.n_neighbors
        )
        return harmonic(laplacian(symmetrise(self.graph_)), labels, len(self.classes_))
