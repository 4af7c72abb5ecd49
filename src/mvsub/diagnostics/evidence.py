"""Whether the data holds any sign of groups, or might as well be noise.

There are two signs. Groups that views share make their leading components correlate. Groups in one
view put its samples closer together than those of a Gaussian cloud, which has the most entropy.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy import stats

from mvsub.diagnostics.plain_space import principal_scores, view_kernel
from mvsub.diagnostics.sampling import some_rows
from mvsub.numerics.arrays import Array, Matrix
from mvsub.views.kinds import Kind
from mvsub.views.views import Views

NO_EVIDENCE = (
    "There is no evidence of groups in this data: no views agree more than by chance, and none is "
    "more clumped than noise. The clusters may be arbitrary cuts, so do not interpret them."
)

# The most samples and dense features. Most data shows a sign in the first round, which is cheap.
_ROUNDS = ((120, 500), (600, 20_000))
_FEWEST_SAMPLES = 10
_DIMENSIONS = (1, 2, 4, 10)
_DRAWS = 30
# For each sign in each round.
_LEVEL = 0.002
# Among so few features, one may hold the groups alone.
_NARROW = 4


class NoEvidenceWarning(UserWarning):
    """The data gives no evidence of groups."""


def lacks_groups(views: Views) -> bool:
    """Whether the views show neither sign. A handful of samples is not judged."""
    return views.n_samples >= _FEWEST_SAMPLES and not any(
        chance < _LEVEL for sizes in _ROUNDS for chance in _chances(views, *sizes)
    )


def _chances(views: Views, n_samples: int, n_features: int) -> Iterator[float]:
    """The p-values of the signs, cheapest first, each times the number of its kind."""
    rows = some_rows(np.ones(views.n_samples, dtype=bool), n_samples)
    present, n_views = views.present[rows], len(views.matrices)
    parts: dict[int, Matrix] = {}
    scores: dict[int, Array] = {}
    pooled = np.zeros((2, len(_DIMENSIONS)))
    for view in np.flatnonzero(present.sum(axis=0) >= _FEWEST_SAMPLES).tolist():
        here, X = present[:, view], views.matrices[view]
        if isinstance(X, np.ndarray) and views.kinds[view] == "features":
            X = X[:, :: math.ceil(X.shape[1] / n_features)]
        parts[view] = X[rows[here]]
        scores[view] = _scores(parts[view], views.kinds[view])
        for other in scores.keys() - {view}:
            there = present[:, other]
            pooled += (pair := _dependence(scores[view][there[here]], scores[other][here[there]]))
            yield _p_independent(pair) * math.comb(n_views, 2)
    yield _p_independent(pooled)
    for view, X in parts.items():
        if _features_depend(X, views.kinds[view]):
            yield _p_gaussian(scores[view]) * n_views
    # A shape such as a ring shows only in all its coordinates, which may be in different views.
    is_whole = present[:, list(scores)].sum(axis=1) == len(scores)
    if len(scores) > 1 and sum(views.widths) <= _NARROW and is_whole.sum() >= _FEWEST_SAMPLES:
        yield _p_gaussian(np.hstack([T[is_whole[present[:, view]]] for view, T in scores.items()]))


def _scores(X: Matrix, kind: Kind) -> Array:
    # With as many axes as samples, all distances would be equal.
    return principal_scores([view_kernel(X, kind)], min(_DIMENSIONS[-1], X.shape[0] // 3))


def _features_depend(X: Matrix, kind: Kind) -> bool:
    """Skewed or sparse noise is no Gaussian cloud either, but its features are independent."""
    if X.shape[1] <= _NARROW:
        return True
    halves = np.array_split(np.random.default_rng(0).permutation(X.shape[1]), 2)
    return _p_independent(_dependence(*(_scores(X[:, half], kind) for half in halves))) < 0.05


def _dependence(A: Array, B: Array) -> Array:
    """Pillai's χ² of the first few columns, above its degrees of freedom. Ranks tame outliers."""
    if len(A) < _FEWEST_SAMPLES or not (A.size and B.size):
        return np.zeros((2, len(_DIMENSIONS)))
    first, second = (_orthonormal(stats.rankdata(T.round(9), axis=0)) for T in (A, B))
    squares = (len(A) - 1) * (first.T @ second) ** 2
    blocks = [squares[:width, :width] for width in _DIMENSIONS]
    return np.transpose([(block.sum(), block.size) for block in blocks])


def _p_independent(dependence: Array) -> float:
    statistics, degrees = dependence
    return len(degrees) * stats.chi2.sf(statistics, np.maximum(degrees, 1)).min()


def _p_gaussian(scores: Array) -> float:
    """Whatever a Gaussian cloud's covariance, its components are random orthogonal vectors."""
    if not scores.size:
        return 1.0
    clouds = np.random.default_rng(0).normal(size=(_DRAWS, *scores.shape))
    found, *draws = (_log_distances(_orthonormal(T)) for T in (scores, *clouds))
    t = (found - np.mean(draws, axis=0)) / np.std(draws, axis=0, ddof=1)
    return t.size * stats.t.cdf(t.min() / np.sqrt(1 + 1 / _DRAWS), _DRAWS - 1)


def _orthonormal(T: Array) -> Array:
    """The centred columns, made orthonormal in turn. One that adds nothing becomes zeros."""
    Q, R = np.linalg.qr(T - T.mean(axis=0))
    return Q * (np.abs(np.diag(R)) > 1e-9 * np.abs(T).max())


def _log_distances(U: Array) -> Array:
    """The mean log distance to near and to farther neighbours, in the first few columns of U."""
    n, found = len(U), []
    for width in sorted({min(width, U.shape[1]) for width in _DIMENSIONS}):
        part = U[:, :width].astype(np.float32)
        squares = (part**2).sum(axis=1)
        distances = np.sort(squares[:, None] + squares - 2 * part @ part.T, axis=1)
        for count in (3, max(n // 6, 4)):
            # The floor keeps a few tied samples from deciding.
            found.append(np.log(distances[:, 1 : count + 1].mean(axis=1) + 0.03 / n).mean())
    return np.array(found, dtype=np.float64)
