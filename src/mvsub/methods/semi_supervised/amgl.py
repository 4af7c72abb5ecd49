"""AMGL for semi-supervised classification."""

from mvsub.methods import amgl_core
from mvsub.methods.parameters import Count, NonNegative, Seed, estimator
from mvsub.methods.semi_supervised.base import UNLABELLED, SemiSupervisedClassifier
from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.harmonic import harmonic
from mvsub.views.views import Views


def update_F(L: Sparse, labels: Indices, n_classes: int) -> Array:
    """F_l = Y and F_u = −½·L_uu⁻¹·L_ul·Y, as in the authors' program. The minimiser has no ½."""
    F = harmonic(L, labels, n_classes)
    F[labels == UNLABELLED] /= 2
    return F


@estimator
class AMGL(SemiSupervisedClassifier):
    """Label propagation on a self-weighted sum of one fixed graph per view.

    Minimises Σ_v √tr(FᵀL_vF) with the labelled rows of F fixed, where L_v is the normalised
    Laplacian of view v as it is given. Nie, Li and Li, "Parameter-Free Auto-Weighted Multiple
    Graph Learning", IJCAI 2016.

    Args:
        n_neighbors: Neighbours of each sample in each view's graph.
        max_iter: The most iterations.
        tol: Stop once the objective falls by no more than this share.
        random_state: Unused: the method is deterministic.

    Attributes:
        view_weights_: The weight of each view, scaled to sum to 1.
        graph_: The sparse (n, n) weighted sum of the views' normalised graphs.

    Examples:
        Views of shape (n_samples, n_features) and a few labels give a class for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import AMGL
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> y[15:] = -1  # unlabelled
        >>> model = AMGL().fit([X[:, :12], X[:, 12:]], y)
        >>> model.transduction_.shape, model.label_scores_.shape
        ((60,), (60, 3))
    """

    n_neighbors: Count = 5
    max_iter: Count = 100
    tol: NonNegative = 1e-8
    random_state: Seed = None

    def _fit(self, views: Views, labels: Indices) -> Array:
        self._check_neighbours(views.n_samples, self.n_neighbors)
        graphs = [amgl_core.view_graph(X, self.n_neighbors) for X in views.matrices]
        state, trace = amgl_core.solve(
            graphs, lambda L: update_F(L, labels, len(self.classes_)), self.max_iter, self.tol
        )
        self._keep_trace(trace)
        self.view_weights_ = state.w / state.w.sum()
        self.graph_ = amgl_core.weighted_sum(graphs, self.view_weights_)
        return state.F
