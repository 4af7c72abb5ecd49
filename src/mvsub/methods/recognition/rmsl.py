"""Robust multi-view subspace learning by dual low-rank decompositions: Ding and Fu, AAAI 2016.

min ‖Z_c‖_* + ‖Z_w‖_* + λ‖E‖₁ + α·tr(PᵀX(Z_c L_c Z_cᵀ − Z_w L_w Z_wᵀ)XᵀP)
subject to  PᵀX = PᵀX(Z_c + Z_w) + E,  PᵀP = I
"""

from collections.abc import Sequence

from sklearn.utils import check_random_state

from mvsub.methods.parameters import AboveOne, Count, NonNegative, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.methods.recognition.ordering import sort_by_view
from mvsub.methods.recognition.rmsl_solver import solve_rmsl
from mvsub.methods.recognition.scale import warn_of_scale
from mvsub.numerics.arrays import EPS, Array, Indices
from mvsub.numerics.scaling import unit_rows


@estimator
class RMSL(Recognizer):
    """A projection under which the samples split into a class and a view structure.

    Features are scaled to unit length after the projection. A fit usually ends when the two
    structures have grown so large that the residual rounds to zero. The authors' program stops
    there too; `stop_reason_` is then "diverged".

    Args:
        n_components: The largest number of features, p.
        alpha: α, the weight of the graph term.
        lam: λ, the weight of the sparse error.
        mu: The first penalty μ.
        rho: The growth of μ per iteration.
        max_iter: The largest number of iterations.
        tol: The residual's largest row sum at which the solver stops.
        random_state: Seeds the first projection.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import RMSL
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = RMSL(n_components=5, random_state=0).fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 5), (20,))
    """

    n_components: Count = 100
    alpha: NonNegative = 100.0
    lam: Positive = 0.01
    mu: Positive = 0.1
    rho: AboveOne = 1.1
    max_iter: Count = 100
    tol: Positive = 1e-8
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return 8 * 24 * n_samples * (min(n_samples, widths[0]) + self.n_components)

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        warn_of_scale(self, X)
        X, labels, views = sort_by_view(X, labels, views)
        d = X.shape[1]
        start = check_random_state(self.random_state).random((d, min(self.n_components, d)))
        P, trace = solve_rmsl(
            X.T,
            labels,
            views,
            start,
            alpha=self.alpha,
            lam=self.lam,
            mu=self.mu,
            rho=self.rho,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        self._keep_trace(trace)
        if trace.stop_reason == "converged" and EPS * trace.history["error"][-1] > self.tol:
            self.stop_reason_ = "diverged"
        self.components_ = P.T

    def _project(self, X: Array) -> Array:
        return unit_rows(super()._project(X))
