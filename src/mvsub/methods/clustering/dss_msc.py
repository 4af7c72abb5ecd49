"""DSS-MSC: dual shared-specific multi-view subspace clustering."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.clustering.compactness import warn_of_missed_groups
from mvsub.methods.clustering.dss_msc_solver import solve
from mvsub.methods.clustering.dss_msc_state import peak_bytes, random_start
from mvsub.methods.parameters import AUTO, Count, NonNegative, Positive, Seed, estimator
from mvsub.numerics.arrays import Indices
from mvsub.numerics.scaling import unit_rows
from mvsub.numerics.spectral import spectral_clustering
from mvsub.views.views import Views


@estimator
class DSSMSC(Clusterer):
    """Clusters by a shared low-rank and per-view sparse self-representation of latent features.

    With samples as columns of unit length and B_v = [H; H_v], it solves

        min ‖Z‖_* + λ·Σ_v ‖[E¹_v; E²_v]‖₂,₁ + β·Σ_v ‖Z_v‖₁
        s.t. P_vX_v = B_v + E¹_v,  B_v = B_v(Z + Z_v) + E²_v,  P_vP_vᵀ = I,  diag(Z_v) = 0

    by ADMM, and cuts the graph (1/V)·Σ_v (|Z + Z_v| + |Z + Z_v|ᵀ). Zhou, Zhang, Peng, Bhaskar and
    Yang, "Dual Shared-Specific Multiview Subspace Clustering", IEEE Trans. Cybernetics, 2020.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        lam: λ, the weight of the errors.
        beta: β, the weight of the specific coefficients' sparsity.
        n_shared: D, the number of shared latent features.
        n_specific: D_v, the number of each view's own latent features.
        parts: "shared" drops H_v and Z_v, and "specific" drops H and Z. The part that remains
            takes all `n_shared + n_specific` latent features.
        max_iter: The most iterations.
        tol: The authors' stop: every residual's largest absolute row sum is below this.
        change_tol: An earlier stop: the relative change of the Z + Z_v is below this. 0 is off.
        dtype: The solver's precision. "float64" with `change_tol=0` is the authors' program.
        random_state: Draws H, the H_v and the starts of k-means.

    Attributes:
        affinity_: (n_samples, n_samples), symmetric.
        shared_representation_: Hᵀ, one row per sample.
        specific_representations_: H_vᵀ for each view.
        shared_coefficients_: Z, whose column j rebuilds sample j.
        specific_coefficients_: Z_v for each view.
        history_: `residual` and `change` of each iteration.

    Examples:
        Views of shape (n_samples, n_features) give a cluster for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import DSSMSC
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> model = DSSMSC(n_clusters=3, n_shared=3, n_specific=3, random_state=0)
        >>> model = model.fit([X[:, :12], X[:, 12:]])
        >>> model.labels_.shape, model.affinity_.shape
        ((60,), (60, 60))
    """

    n_clusters: Count = AUTO
    lam: Positive = 0.1
    beta: NonNegative = 0.001
    n_shared: Count = 30
    n_specific: Count = 80
    parts: Literal["both", "shared", "specific"] = "both"
    max_iter: Count = 100
    tol: NonNegative = 1e-6
    change_tol: NonNegative = 1e-3
    dtype: Literal["float32", "float64"] = "float32"
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        return peak_bytes(n_samples, widths, self.n_shared + self.n_specific, self.dtype)

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        q = self.n_shared + self.n_specific
        D = {"both": self.n_shared, "shared": q, "specific": 0}[self.parts]
        units = [unit_rows(X) for X in views.matrices]
        state, trace = solve(
            [unit.T for unit in units],
            *random_start(views.n_samples, len(views.matrices), D, q - D, rng),
            lam=self.lam,
            beta=self.beta,
            max_iter=self.max_iter,
            tol=self.tol,
            change_tol=self.change_tol,
            dtype=self.dtype,
        )
        self._keep_trace(trace)
        self.affinity_ = state.affinity()
        self.shared_representation_ = state.H.T
        self.specific_representations_ = [view.restored(view.B)[D:].T for view in state.views]
        self.shared_coefficients_ = state.Z
        self.specific_coefficients_ = [view.Z for view in state.views]
        del state  # frees two thirds of the n×n arrays before the spectral step
        labels = spectral_clustering(self.affinity_, self.n_clusters, rng)
        warn_of_missed_groups(units, labels, "DSS-MSC", "Lower n_specific to n_clusters")
        return labels
