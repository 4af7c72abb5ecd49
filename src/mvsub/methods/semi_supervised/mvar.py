"""MVAR: multi-view semi-supervised classification by adaptive regression.

Samples are rows, A_v = [X_v, 1], and the last row of W_v is the bias.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mvsub.methods.parameters import AboveOne, Count, Positive, Seed, estimator
from mvsub.methods.semi_supervised.base import UNLABELLED, SemiSupervisedClassifier
from mvsub.numerics.arrays import EPS, Array, Indices, one_hot
from mvsub.numerics.iteration import Trace, iterate
from mvsub.numerics.ridge import Ridge, ridge
from mvsub.numerics.weights import power_weights
from mvsub.views.views import Views


@dataclass
class State:
    """C[v] determines W_v, `outputs[v]` is A_v·W_v, and `votes` are the scores that chose F."""

    C: Sequence[Array]
    outputs: Array  # (V, n, c)
    b: Array  # (V, n)
    w: Array
    votes: Array


def count_votes(state: State, r: float) -> Array:
    """Σ_v w_v^r·b_vi·a_i·W_v. The best one-hot row F_i has its 1 at the largest entry."""
    return np.einsum("vi,vik->ik", state.w[:, None] ** r * state.b, state.outputs)


def update_b(outputs: Array, F: Array, s: Array) -> Array:
    """b_vi = s_i/(2‖a_i·W_v − F_i‖), which turns the unsquared loss into least squares."""
    return s / (2 * np.sqrt(((outputs - F) ** 2).sum(axis=2) + EPS))


def solve(
    views: Sequence[Ridge], labels: Indices, s: Array, r: float, max_iter: int
) -> tuple[State, Trace]:
    """Update F, b, W and w in turn, exactly `max_iter` times."""
    n_classes, labelled = labels.max() + 1, np.flatnonzero(labels != UNLABELLED)
    Y = one_hot(labels[labelled], n_classes)
    outputs = np.array([view.outputs_from(labelled, Y) for view in views])
    V, n = len(views), len(labels)
    state = State([], outputs, b=np.ones((V, n)), w=np.full(V, 1 / V), votes=outputs[0])

    def step() -> dict[str, float]:
        votes = count_votes(state, r)
        votes[labelled] = Y
        F = one_hot(votes.argmax(axis=1), n_classes)
        b = update_b(state.outputs, F, s)
        fits = [view.fit(b_v, F) for view, b_v in zip(views, b, strict=True)]
        outputs = np.array([fitted for _, fitted, _ in fits])
        penalties = [view.lam * size for view, (_, _, size) in zip(views, fits, strict=True)]
        losses = np.linalg.norm(outputs - F, axis=2) @ s + penalties
        state.C, state.outputs, state.b, state.votes = [C for C, _, _ in fits], outputs, b, votes
        state.w = power_weights(losses, r)
        return {"objective": state.w**r @ losses}

    return state, iterate(step, max_iter, lambda _: False)


@estimator
class MVAR(SemiSupervisedClassifier):
    """One robust linear regression per view onto shared labels, with self-learned view weights.

    Minimises Σ_v w_v^r·(Σ_i s_i‖a_i·W_v − F_i‖ + λ‖W_v‖²) over one-hot F, on the views as they are
    given. Tao, Hou, Nie, Zhu and Yi, "Scalable Multi-View Semi-Supervised Classification via
    Adaptive Regression", IEEE TIP 26(9), 2017.

    Args:
        lam: λ, the ridge penalty. Its best value depends on the scale of the features.
        r: The exponent of the view weights. The larger it is, the more equal they are.
        labelled_weight: s_i of a labelled sample; that of an unlabelled one is 1.
        max_iter: The number of iterations. As in the authors' program, none is skipped.
        random_state: Unused: the method is deterministic.

    Attributes:
        coefs_: Per view, the (n_features, n_classes) slopes.
        intercepts_: Per view, the bias of each class.
        view_weights_: w, which sums to 1.

    Examples:
        Views of shape (n_samples, n_features) and a few labels give a class for each sample.

        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import MVAR
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> y[15:] = -1  # unlabelled
        >>> model = MVAR().fit([X[:, :12], X[:, 12:]], y)
        >>> model.transduction_.shape, model.label_scores_.shape
        ((60,), (60, 3))
        >>> model.predict([X[:5, :12], X[:5, 12:]]).shape
        (5,)
    """

    lam: Positive = 1000.0
    r: AboveOne = 2.0
    labelled_weight: Positive = 1e4
    max_iter: Count = 29
    random_state: Seed = None

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        sizes = [n_samples * min(n_samples, width + 1) for width in widths]
        return 8 * (2 * sum(sizes) + 4 * max(sizes))

    def _fit(self, views: Views, labels: Indices) -> Array:
        regressions = [ridge(X, self.lam) for X in views.matrices]
        s = np.where(labels == UNLABELLED, 1.0, self.labelled_weight)
        if s.max() * max((X * X).sum() for X in views.matrices) < self.lam:
            warnings.warn(
                f"lam={self.lam:g} outweighs views with values this small, so MVAR can hardly "
                "learn from them. Use preprocess=zscore (ViewScaler), or lower lam.",
                stacklevel=3,
            )
        state, trace = solve(regressions, labels, s, self.r, self.max_iter)
        self._keep_trace(trace)
        Ws = [view.weights(C) for view, C in zip(regressions, state.C, strict=True)]
        self.coefs_, self.intercepts_ = [W[:-1] for W in Ws], [W[-1] for W in Ws]
        self.view_weights_ = state.w
        return state.votes

    def predict(self, Xs: Any, present: Any = None) -> np.ndarray:
        """The class with the best score, for each new sample."""
        best = self.class_scores(Xs, present).argmax(axis=1)
        return self.classes_[best]

    def class_scores(self, Xs: Any, present: Any = None) -> Array:
        """Σ_v w_v^r·[x_v, 1]·W_v, with a column for each of `classes_`."""
        matrices = self._new_views(Xs, present).matrices
        parts = zip(self.view_weights_, matrices, self.coefs_, self.intercepts_, strict=True)
        return np.sum([w**self.r * (X @ slopes + bias) for w, X, slopes, bias in parts], axis=0)
