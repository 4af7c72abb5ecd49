"""Low-rank common subspace: Ding and Fu, ICDM 2014.

    min ‖Z‖_* + ‖P_c‖_* + λ₁‖E‖₂,₁ + λ₂‖G‖₁  subject to  P_sᵀA = P_cᵀBZ + E,  P_s = P_c + G

A = blockdiag(X₁, …, X_V) and B = [X; …; X]/V.
"""

import numpy as np

from mvsub.methods.parameters import AboveOne, Count, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.methods.recognition.lrcs_solver import principal_start, solve_lrcs
from mvsub.methods.recognition.ordering import sort_by_view, split_by_view
from mvsub.methods.recognition.scale import Precision, warn_of_scale, working_dtype
from mvsub.numerics.arrays import Array, Indices


@estimator
class LRCS(Recognizer):
    """One projection that is close to a projection for each view. It uses views but no labels.

    Args:
        n_components: The largest number of features, p.
        lam1: λ₁, the weight of the samples' errors.
        lam2: λ₂, the weight of each view's deviation from the common projection.
        mu: The first penalty μ.
        rho: The growth of μ per iteration.
        max_iter: The largest number of iterations, which a fit normally reaches.
        tol: The largest residual entry at which the solver stops.
        dtype: The precision of the iterates; "auto" is single for large data of about unit length.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import LRCS
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = LRCS(n_components=5, max_iter=20).fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 5), (20,))
    """

    n_components: Count = 100
    lam1: Positive = 0.1
    lam2: Positive = 0.01
    mu: Positive = 1e-5
    rho: AboveOne = 1.2
    max_iter: Count = 200
    tol: Positive = 1e-6
    random_state: Seed = None
    dtype: Precision = "auto"

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        warn_of_scale(self, X)
        X, _, views = sort_by_view(X, labels, views)
        Xs = split_by_view(X, views)
        P, trace = solve_lrcs(
            Xs,
            principal_start(Xs, self.n_components).astype(working_dtype(self.dtype, X)),
            lam1=self.lam1,
            lam2=self.lam2,
            mu=self.mu,
            rho=self.rho,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        self._keep_trace(trace)
        self.components_ = P.T.astype(np.float64)
