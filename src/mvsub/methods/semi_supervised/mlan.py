"""MLAN for semi-supervised classification."""

from collections.abc import Sequence

from mvsub.methods import mlan_core
from mvsub.methods.parameters import Count, NonNegative, Seed, estimator
from mvsub.methods.semi_supervised.base import SemiSupervisedClassifier
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.graphs import laplacian
from mvsub.numerics.harmonic import harmonic
from mvsub.numerics.iteration import Trace, iterate, objective_stopped_falling
from mvsub.numerics.spectral import leading_graph_eigenpairs
from mvsub.views.views import Views


def solve(state: mlan_core.State, labels: Indices, lam: float, max_iter: int, tol: float) -> Trace:
    """Update w, S and F in turn, watching Σ_v w_v·Σ_ij D^v_ij·S_ij + α‖S‖₂² as the program does."""
    n_classes = state.F.shape[1]

    def step() -> dict[str, float]:
        mlan_core.update_weights(state)
        mlan_core.update_graph(state, lam)
        graph = state.graph
        state.F = harmonic(laplacian(graph), labels, n_classes)
        # The spectral norm of a symmetric, non-negative matrix is its largest eigenvalue.
        (norm,), _ = leading_graph_eigenpairs(graph, 1)
        return {"objective": state.w @ mlan_core.view_losses(state) + state.alpha * norm**2}

    return iterate(step, max_iter, objective_stopped_falling(tol))


@estimator
class MLAN(SemiSupervisedClassifier):
    """Label propagation on one graph that is learned from all views and the labels.

    Minimises Σ_v √(Σ_ij ‖x_i^v − x_j^v‖²·S_ij) + α‖S‖² + 2λ·tr(FᵀLF) with the labelled rows of F
    fixed, after standardising each sample within each view. Nie, Cai and Li, "Multi-View
    Clustering and Semi-Supervised Classification with Adaptive Neighbours", AAAI 2017.

    Args:
        n_neighbors: Neighbours of each sample, chosen once at the start. It also sets α.
        lam: λ, the weight of label smoothness.
        max_iter: The most iterations.
        tol: Stop once the watched quantity falls by no more than this share.
        random_state: Unused: the method is deterministic.

    Attributes:
        view_weights_: The weight of each view's distances in the graph, scaled to sum to 1.
        graph_: The sparse, symmetric (n, n) similarities.

    Examples:
        Views of shape (n_samples, n_features) and a few labels give a class for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import MLAN
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> y[15:] = -1  # unlabelled
        >>> model = MLAN().fit([X[:, :12], X[:, 12:]], y)
        >>> model.transduction_.shape, model.label_scores_.shape
        ((60,), (60, 3))
    """

    n_neighbors: Count = 9
    lam: NonNegative = 10.0
    max_iter: Count = 30
    tol: NonNegative = 1e-8
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return mlan_core.memory_needed(n_samples, widths)

    def _fit(self, views: Views, labels: Indices) -> Array:
        self._check_neighbours(views.n_samples, self.n_neighbors)
        state = mlan_core.start(views.matrices, self.n_neighbors, len(self.classes_))
        self._keep_trace(solve(state, labels, self.lam, self.max_iter, self.tol))
        self.view_weights_, self.graph_ = state.view_shares, state.graph
        return state.F
