"""SMCC: semi-supervised multi-view classification via consistency constraint."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mvsub.methods.parameters import AboveOne, Count, CountOrZero, NonNegative, Seed, estimator
from mvsub.methods.semi_supervised import smcc_solver
from mvsub.methods.semi_supervised.base import SemiSupervisedClassifier
from mvsub.numerics.arrays import Array, Indices, Matrix, dense
from mvsub.numerics.graphs import adaptive_weights, nearest_neighbours, neighbour_graph
from mvsub.numerics.iteration import Stage
from mvsub.numerics.scaling import FeatureScaling, feature_scaling
from mvsub.numerics.subspaces import principal_coordinates
from mvsub.views.views import Views


@dataclass(frozen=True)
class Preparation:
    """What a view goes through before its projection: z-scores, unit length, centring, a scale."""

    scaling: FeatureScaling
    mean: Array
    scale: float

    def apply(self, X: Matrix) -> Array:
        return (_unit_scores(X, self.scaling) - self.mean) * self.scale


def prepare(X: Matrix, n_axes: int) -> tuple[Preparation, Array, Array]:
    """The view's preparation, its coordinates on its leading principal axes, and those axes.

    The coordinates have a mean squared norm of 1. Axes without variance are left out, since
    the projection would prefer them: all samples coincide there.
    """
    scaling = feature_scaling(X)
    unit = _unit_scores(X, scaling)
    mean = unit.mean(axis=0)
    coordinates, axes = principal_coordinates(unit, n_axes)
    size = np.linalg.norm(coordinates) / np.sqrt(len(unit))
    scale = float(1 / size) if size > 0 else 1.0
    return Preparation(scaling, mean, scale), coordinates * scale, axes


def _unit_scores(X: Matrix, scaling: FeatureScaling) -> Array:
    scores = dense(scaling.apply(dense(X)))
    norms = np.sqrt(np.vecdot(scores, scores))
    # A sample at the mean has no direction but that of its rounding errors.
    scores /= np.where(norms > 1e-9, norms, np.inf)[:, None]
    return scores


@estimator
class SMCC(SemiSupervisedClassifier):
    """Label propagation on one graph, learned together with a projection and a weight per view.

    Each orthogonal projection keeps the graph's neighbours close and, by HSIC, agrees with the
    other views. This is a reconstruction of Liu, Meng and Wu, Journal of Frontiers of Computer
    Science and Technology 16(1), 2022, from its prose: docs/methods/smcc.md derives the updates.

    Args:
        n_components: p, the columns of each projection; fewer for a view of lower rank.
        extra_axes: A projection is sought among the view's first p + extra_axes principal axes.
        n_neighbors: Neighbours of each sample in the graph.
        beta: β, the weight of consistency between views.
        lam: λ, the weight of label smoothness.
        r: The exponent of the view weights. The larger it is, the more equal they are.
        max_iter: The most iterations.
        tol: Stop once the objective changes by no more than this share.
        random_state: Unused: the method is deterministic.

    Attributes:
        projections_: Per view, the (n_features, p) matrix P_v, with orthonormal columns. It
            applies to `preparations_[v].apply(X)`. A constant view has one column of zeros.
        view_weights_: w, which sums to 1.
        view_factors_: The factor of each view's squared distances in the graph.
        graph_: S, the sparse (n, n) similarities. Each row sums to 1.
        embedding_: What `transform` gives for the samples of `fit`.
        history_: The `objective` and the views' `agreement` after each iteration.
        stages_: Each sample's class after each iteration, as `Stage` objects.

    Examples:
        Views of shape (n_samples, n_features) and a few labels give a class for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import SMCC
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> y[15:] = -1  # unlabelled
        >>> model = SMCC(n_components=3).fit([X[:, :12], X[:, 12:]], y)
        >>> model.transduction_.shape, model.label_scores_.shape
        ((60,), (60, 3))
        >>> model.predict([X[:5, :12], X[:5, 12:]]).shape
        (5,)
    """

    n_components: Count = 30
    extra_axes: CountOrZero = 10
    n_neighbors: Count = 9
    beta: NonNegative = 10.0
    lam: NonNegative = 0.1
    r: AboveOne = 5.0
    max_iter: Count = 30
    tol: NonNegative = 2e-4
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        # Views are made dense one at a time, and decomposed through their smaller Gram matrix.
        return 8 * max(3 * n_samples * d + 3 * min(n_samples, d) ** 2 for d in widths)

    def _fit(self, views: Views, labels: Indices) -> Array:
        self._check_neighbours(views.n_samples, self.n_neighbors)
        prepared = [prepare(X, self.n_components + self.extra_axes) for X in views.matrices]
        preparations, Xs, bases = zip(*prepared, strict=True)
        settings = smcc_solver.Settings(
            p=self.n_components, k=self.n_neighbors, beta=self.beta, lam=self.lam, r=self.r
        )
        problem, state = smcc_solver.start(Xs, labels, settings)
        trace, path = smcc_solver.solve(problem, state, self.max_iter, self.tol)
        self._keep_trace(trace)
        self.stages_ = [Stage(step, self.classes_[best]) for step, best in enumerate(path, 1)]
        self.preparations_ = list(preparations)
        self.projections_ = [axes @ P for axes, P in zip(bases, state.P, strict=True)]
        self.view_weights_, self.graph_ = state.w, state.S
        self.view_factors_ = smcc_solver.view_factors(problem, state.w)
        self.embedding_ = smcc_solver.embedding(Xs, state.P, self.view_factors_)
        return state.F

    def transform(self, Xs: Any, present: Any = None) -> Array:
        """The projected views side by side, weighted as they are in the graph's distances."""
        pairs = zip(self._new_views(Xs, present).matrices, self.preparations_, strict=True)
        prepared = [preparation.apply(X) for X, preparation in pairs]
        return smcc_solver.embedding(prepared, self.projections_, self.view_factors_)

    def predict(self, Xs: Any, present: Any = None) -> np.ndarray:
        """Give each new sample a row of the graph, and the best class of its neighbours' scores."""
        scores, nearest = self._vote(Xs, present)
        # Where no label reached any neighbour, follow the class that the nearest one was given.
        best = self.classes_[scores.argmax(axis=1)]
        return np.where(scores.any(axis=1), best, self.transduction_[nearest])

    def class_scores(self, Xs: Any, present: Any = None) -> Array:
        """What `label_scores_` is for the fitted samples."""
        return self._vote(Xs, present)[0]

    def _vote(self, Xs: Any, present: Any) -> tuple[Array, Indices]:
        """The mean scores of each new sample's neighbours, and the nearest of those."""
        queries = self.transform(Xs, present)
        costs, neighbours = nearest_neighbours(self.embedding_, self.n_neighbors + 1, queries)
        rows = neighbour_graph(adaptive_weights(costs)[0], neighbours[:, :-1], len(self.embedding_))
        return rows @ self.label_scores_, neighbours[:, 0]
