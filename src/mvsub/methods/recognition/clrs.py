"""Collective low-rank subspace: Ding and Fu, IEEE TNNLS 29(5), 2018.

min κ‖P‖_* + Σ_v (‖Z_v‖_* + λ‖E_v‖₂,₁ + λ‖G_v‖₁) + γ·tr(PᵀXZMZᵀXᵀP)
subject to  P_vᵀX_v = PᵀXZ_v + E_v,  P_v = P + G_v,  PᵀP = I
"""

from collections.abc import Sequence

from sklearn.utils import check_random_state

from mvsub.methods.parameters import AboveOne, Count, NonNegative, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.methods.recognition.clrs_solver import random_start, solve_clrs
from mvsub.methods.recognition.ordering import sort_by_view, split_by_view
from mvsub.methods.recognition.scale import warn_of_scale
from mvsub.numerics.arrays import Array, Indices


@estimator
class CLRS(Recognizer):
    """One projection that is close to a projection for each view, with a term for the classes.

    Args:
        n_components: The largest number of features, p.
        low_rank: κ: whether P has a nuclear norm (CLRS1) or not (CLRS2).
        gamma: γ, the weight of the class term.
        lam: λ, the weight of the samples' errors and of each view's deviation from P.
        mu: The first penalty μ.
        rho: The growth of μ per iteration.
        max_iter: The number of iterations. There is no convergence test.
        random_state: Seeds the start.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import CLRS
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = CLRS(n_components=5, max_iter=20, random_state=0)
        >>> model = model.fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 5), (20,))
    """

    n_components: Count = 100
    low_rank: bool = True
    gamma: NonNegative = 10.0
    lam: Positive = 1e-3
    mu: Positive = 0.1
    rho: AboveOne = 1.1
    max_iter: Count = 10
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        # A single view is the worst case: two views need about half of the first term.
        return 8 * (10 * n_samples**2 + 12 * n_samples * widths[0])

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        warn_of_scale(self, X)
        X, labels, views = sort_by_view(X, labels, views)
        Xs, p = split_by_view(X, views), min(self.n_components, X.shape[1])
        P, trace = solve_clrs(
            Xs,
            labels,
            random_start(Xs, p, check_random_state(self.random_state)),
            low_rank=self.low_rank,
            gamma=self.gamma,
            lam=self.lam,
            mu=self.mu,
            rho=self.rho,
            max_iter=self.max_iter,
        )
        self._keep_trace(trace)
        self.components_ = P.T
