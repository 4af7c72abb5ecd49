"""FISH-MML: Fisher-HSIC multi-view metric learning, reconstructed from its published outline.

Samples are rows. X_v holds the m labelled samples, centred and in a basis of their own span.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from mvsub.diagnostics.confidence import nearness
from mvsub.methods.parameters import Count, NonNegative, Seed, estimator
from mvsub.methods.semi_supervised.base import UNLABELLED, SemiSupervisedClassifier
from mvsub.numerics.arrays import Array, Indices, Matrix, dense, one_hot
from mvsub.numerics.graphs import nearest_neighbours
from mvsub.numerics.iteration import Trace, iterate, objective_settled
from mvsub.numerics.scaling import unit_rows
from mvsub.numerics.subspaces import leading_eigenpairs, principal_coordinates
from mvsub.views.views import Views


def scatter(X: Array, Y: Array, lam1: float) -> Array:
    """S_b + λ₁·S_t, the between-class and total scatter, for one-hot labels Y."""
    class_sums = Y.T @ X / np.sqrt(Y.sum(axis=0))[:, None]
    return (class_sums.T @ class_sums + lam1 * X.T @ X) / len(X)


def hsic(A: Array, B: Array) -> float:
    """tr(K_A·H·K_B·H)/(m − 1)² for linear kernels: the squared norm of the cross-covariance."""
    return float(np.linalg.norm(A.T @ B / (len(A) - 1)) ** 2)


def update_P(X: Array, S: Array, others: Sequence[Array], p: int, lam2: float) -> Array:
    """The p leading eigenvectors of S + λ₂·Σ_{u≠v} G_u·G_uᵀ, with G_u = X_vᵀZ_u/(m − 1)."""
    covariances = [X.T @ Z / (len(X) - 1) for Z in others]
    return leading_eigenpairs(S + lam2 * sum(G @ G.T for G in covariances), p)[1]


def solve(
    Xs: Sequence[Array], scatters: Sequence[Array], p: int, lam2: float, max_iter: int, tol: float
) -> tuple[list[Array], Trace]:
    """Start from the solution for λ₂ = 0, then update each P_v in turn. Z_v is X_v·P_v."""
    Ps = [leading_eigenpairs(S, p)[1] for S in scatters]
    Zs = [X @ P for X, P in zip(Xs, Ps, strict=True)]

    def step() -> dict[str, float]:
        for v, (X, S) in enumerate(zip(Xs, scatters, strict=True)):
            Ps[v] = update_P(X, S, Zs[:v] + Zs[v + 1 :], p, lam2)
            Zs[v] = X @ Ps[v]
        fisher = sum(float(np.vdot(P, S @ P)) for P, S in zip(Ps, scatters, strict=True))
        return {"objective": fisher + lam2 * sum(hsic(*pair) for pair in combinations(Zs, 2))}

    return Ps, iterate(step, max_iter, objective_settled(tol))


@estimator
class FISHMML(SemiSupervisedClassifier):
    """A supervised metric per view, coupled by HSIC, and the nearest labelled sample under it.

    Maximises Σ_v tr(P_vᵀ(S_b + λ₁·S_t)P_v) + λ₂·Σ_{v<u} HSIC(v, u) over orthonormal P_v, on the
    labelled samples at unit length. A reconstruction of Zhang, Liu, Liu, Hu, Liu and Zhu,
    "FISH-MML: Fisher-HSIC Multi-View Metric Learning", IJCAI 2018.

    Args:
        n_components: Columns of each P_v, at most the view's rank. None means n_classes − 1.
        lam1: λ₁, the weight of the total scatter.
        lam2: λ₂, the weight of HSIC, which includes its factor 1/(m − 1)².
        max_iter: The most sweeps over the views.
        tol: Stop once the objective changes by no more than this share.
        random_state: Unused: the method is deterministic.

    Attributes:
        projections_: Per view, the (n_features, n_components) matrix P_v.
        gallery_: The projected labelled samples, with the views side by side.
        gallery_labels_: Their classes, as indices into `classes_`.

    Examples:
        Views of shape (n_samples, n_features) and a few labels give a class for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import FISHMML
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> y[15:] = -1  # unlabelled
        >>> model = FISHMML().fit([X[:, :12], X[:, 12:]], y)
        >>> model.transduction_.shape, model.label_scores_.shape
        ((60,), (60, 3))
        >>> model.predict([X[:5, :12], X[:5, 12:]]).shape
        (5,)
    """

    n_components: Count | None = None
    lam1: NonNegative = 0.1
    lam2: NonNegative = 1.0
    max_iter: Count = 20
    tol: NonNegative = 1e-6
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        # The worst case, in which every sample is labelled.
        return 8 * sum(3 * n_samples * d + 3 * min(n_samples, d) ** 2 for d in widths)

    def _fit(self, views: Views, labels: Indices) -> Array:
        labelled, n_classes = np.flatnonzero(labels != UNLABELLED), len(self.classes_)
        known = [X[labelled] for X in views.matrices]
        Xs, bases = zip(*(principal_coordinates(unit_rows(dense(X))) for X in known), strict=True)
        self.gallery_labels_ = labels[labelled]
        Y = one_hot(self.gallery_labels_, n_classes)
        scatters = [scatter(X, Y, self.lam1) for X in Xs]
        p = self.n_components or n_classes - 1
        Ps, trace = solve(Xs, scatters, p, self.lam2, self.max_iter, self.tol)
        self._keep_trace(trace)
        self.projections_ = [basis @ P for basis, P in zip(bases, Ps, strict=True)]
        self.gallery_ = self._project(known)
        return one_hot(self._nearest_label(views.matrices), n_classes)

    def predict(self, Xs: Any, present: Any = None) -> np.ndarray:
        """The class of the nearest labelled sample, for each new sample."""
        nearest = self._nearest_label(self._new_views(Xs, present).matrices)
        return self.classes_[nearest]

    def class_scores(self, Xs: Any, present: Any = None) -> Array:
        """How near each new sample is to the nearest labelled one of each of `classes_`."""
        queries = self._project(self._new_views(Xs, present).matrices)
        return nearness(queries, self.gallery_, self.gallery_labels_)

    def _project(self, matrices: Sequence[Matrix]) -> Array:
        pairs = zip(matrices, self.projections_, strict=True)
        return np.hstack([unit_rows(X) @ P for X, P in pairs])

    def _nearest_label(self, matrices: Sequence[Matrix]) -> Indices:
        _, nearest = nearest_neighbours(self.gallery_, 1, queries=self._project(matrices))
        return self.gallery_labels_[nearest[:, 0]]
