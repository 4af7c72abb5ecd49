"""Incomplete multi-view subspace learning through dual low-rank decompositions."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field
from sklearn.utils import check_random_state

from mvsub.methods.parameters import Count, NonNegative, Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.methods.recognition.imsl_graphs import class_graph, view_graph
from mvsub.methods.recognition.imsl_solver import Problem, initial_state, step
from mvsub.methods.recognition.imsl_targets import learn_targets
from mvsub.methods.recognition.scale import Precision, warn_of_scale, working_dtype
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.iteration import iterate, residual_below
from mvsub.numerics.subspaces import polar, truncated_svd


@estimator
class IMSL(Recognizer):
    """IMSL (Xu and Wang, 2022), with Algorithm 1 as it is printed.

    With samples as the columns of X and targets Y learned from the labels, it seeks

        min ‖Z_c‖_* + ‖Z_v‖_* + ‖L‖_* + λ‖E‖₁ + α·tr(PᵀX(Z_c·L_c·Z_cᵀ − Z_v·L_v·Z_vᵀ)XᵀP)
        subject to Y = PᵀX(Z_c + Z_v) + LY + E and PᵀP = I.

    X is taken as given; the defaults suit samples of about unit length.

    Args:
        n_components: p, capped at the rank of X and at n_samples − 1.
        lam: λ, the weight of the sparse error.
        alpha: α, the weight of the graph term.
        class_neighbors: k₁, the neighbours in the class graph.
        view_neighbors: k₂, the neighbours in the view graph.
        mu: The first penalty μ.
        rho: The growth of μ per iteration.
        ridge: What the singular system (23) gets on its diagonal, relative to ‖XZ‖²/n_features.
        max_iter: The most iterations.
        tol: Stop once no residual has an entry this large.
        latent: False fixes L at zero.
        dual: False fixes Z_v at zero.
        keep_path: Keep every iteration's P, for `staged_transform`.
        random_state: Seeds the start of P.
        dtype: The precision of the iterates; "auto" is single for large data of about unit length.

    Attributes:
        components_: Pᵀ, of shape (p, n_features).
        path_: Pᵀ at the start and after each iteration, or None without `keep_path`.
        history_: Per iteration, the largest entry of any `residual` and of the `constraint`'s.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import IMSL
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = IMSL(n_components=5, max_iter=10, random_state=0)
        >>> model = model.fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 5), (20,))
    """

    n_components: Count = 100
    lam: NonNegative = 0.01
    alpha: NonNegative = 0.01
    class_neighbors: Count = 5
    view_neighbors: Count = 10
    mu: Positive = 1e-6
    rho: Annotated[float, Field(ge=1, allow_inf_nan=False)] = 1.3
    ridge: Positive = 1e-6
    max_iter: Count = 50
    tol: NonNegative = 1e-6
    latent: bool = True
    dual: bool = True
    keep_path: bool = False
    random_state: Seed = None
    dtype: Precision = "float64"

    _proximal: ClassVar[bool] = False

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        # At worst all samples share one view, whose Laplacian is then diagonalised whole.
        return 8 * (5 * n_samples**2 + 16 * n_samples * min(n_samples, *widths))

    def staged_transform(self, X: Any) -> Iterator[Array]:
        """The features of X before the first iteration, and after each one."""
        X = self._prepare(self._new_samples(X))
        if self.path_ is None:
            raise ValueError("staged_transform needs a model fitted with keep_path=True.")
        return (X @ components.T for components in self.path_)

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        order = _canonical_order(X, labels, views)
        X, labels, views = self._fit_prepare(X[order]), labels[order], views[order]
        warn_of_scale(self, X)
        V, sigma, U = truncated_svd(X)
        problem = self._problem(X, labels, views, sigma, V)
        state = initial_state(problem, self._start(problem, U).astype(problem.Y.dtype), self.mu)
        path = [state.P]

        def advance() -> dict[str, float]:
            nonlocal state
            state, measured = step(problem, state)
            if self.keep_path:
                path.append(state.P)
            return measured

        self._keep_trace(iterate(advance, self.max_iter, residual_below(self.tol)))
        self.components_ = (U @ state.P).T
        self.path_ = [(U @ P).T for P in path] if self.keep_path else None

    def _problem(
        self, X: Array, labels: Indices, views: Indices, sigma: Array, V: Array
    ) -> Problem:
        Y = learn_targets(X, labels, min(self.n_components, len(sigma), len(X) - 1))
        graphs = [class_graph(X, labels, self.class_neighbors)]
        if self.dual:
            graphs.append(view_graph(X, labels, views, self.view_neighbors))
        dtype = working_dtype(self.dtype, X)
        return Problem(
            sigma=sigma.astype(dtype),
            V=V.astype(dtype),
            n_features=X.shape[1],
            Y=Y.astype(dtype),
            inverse_gram=np.linalg.inv(Y @ Y.T + np.eye(len(Y))).astype(dtype),
            graphs=[graph.astype(dtype) for graph in graphs],
            lam=self.lam,
            alpha=self.alpha,
            rho=self.rho,
            ridge=self.ridge,
            tol=self.tol,
            latent=self.latent,
            proximal=self._proximal,
        )

    def _start(self, problem: Problem, U: Array) -> Array:
        """A random orthonormal P. The principal axes would not do: the iteration stays on them."""
        noise = check_random_state(self.random_state).normal(size=(len(U), len(problem.Y)))
        return polar(U.T @ noise)

    def _fit_prepare(self, X: Array) -> Array:
        return X

    def _prepare(self, X: Array) -> Array:
        return X

    def _project(self, X: Array) -> Array:
        return self._prepare(X) @ self.components_.T


def _canonical_order(X: Array, labels: Indices, views: Indices) -> Indices:
    """An order set by content: the iteration is chaotic, so rounding must not depend on order."""
    rows = np.ascontiguousarray(np.column_stack([X, views, labels]))
    return np.argsort(rows.view(f"V{rows[0].nbytes}").ravel())
