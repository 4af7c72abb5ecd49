import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from literal.operators import ang, lap, sqdist, sym
from mvsub.numerics import graphs
from mvsub.numerics.proximal import project_rows_to_simplex


def samples(n, d=6, seed=0):
    return np.random.default_rng(seed).normal(size=(n, d))


def assert_nearest(X, k, found, queries=None):
    distances, neighbours = found
    D = cdist(X if queries is None else queries, X, "sqeuclidean")
    if queries is None:
        np.fill_diagonal(D, np.inf)
    expected = np.sort(D, axis=1)[:, :k]
    np.testing.assert_allclose(distances, expected, rtol=1e-6)
    np.testing.assert_allclose(np.take_along_axis(D, neighbours, axis=1), expected, rtol=1e-6)
    assert (np.diff(np.sort(neighbours, axis=1)) > 0).all()


# 700 samples take several blocks, and the single-precision shortlist too when k is small.
@pytest.mark.parametrize(("n", "k"), [(2, 1), (11, 10), (90, 5), (700, 3), (700, 20)])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_neighbours_are_those_of_the_sorted_distances(n, k, container):
    X = samples(n)
    assert_nearest(X, k, graphs.nearest_neighbours(container(X), k))


@pytest.mark.parametrize("n", [60, 600])
@pytest.mark.parametrize(
    "distort",
    [
        pytest.param(lambda X: X + 1e7, id="far from the origin"),
        pytest.param(lambda X: X * 1e100, id="huge"),
        pytest.param(lambda X: X * 1e-100, id="tiny"),
        pytest.param(lambda X: X + 3e3 * np.sign(X[:, :1]), id="finer than single precision"),
        pytest.param(np.sign, id="duplicates and ties"),
        pytest.param(np.zeros_like, id="all equal"),
    ],
)
def test_the_search_stays_exact_on_awkward_data(n, distort):
    X = distort(samples(n))
    assert_nearest(X, 3, graphs.nearest_neighbours(X, 3))


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_queries_may_choose_any_sample(container):
    X = samples(40)
    queries = np.vstack([X[:3], samples(5, seed=1)])
    assert_nearest(X, 40, graphs.nearest_neighbours(container(X), 40, container(queries)), queries)


def test_too_many_neighbours_are_refused():
    with pytest.raises(ValueError, match="5 neighbours among 4 samples"):
        graphs.nearest_neighbours(samples(5), 5)


def test_edge_distances_are_entries_of_the_distance_matrix():
    X = samples(50, d=900)
    neighbours = np.random.default_rng(1).integers(50, size=(50, 4))
    expected = np.take_along_axis(cdist(X, X, "sqeuclidean"), neighbours, axis=1)
    np.testing.assert_allclose(graphs.edge_distances(X, neighbours), expected)


def test_adaptive_weights_minimise_the_penalised_cost_on_the_simplex():
    costs = np.sort(samples(20, d=12) ** 2, axis=1)
    weights, gaps = graphs.adaptive_weights(costs[:, :6])
    minimiser = project_rows_to_simplex(-costs / gaps[:, None])
    np.testing.assert_allclose(np.pad(weights, [(0, 0), (0, 7)]), minimiser, atol=1e-12)


@pytest.mark.parametrize("costs", [[0, 0, 0], [2, 2, 2], [0.3, 0.1 + 0.2, 0.1 + 0.2]])
def test_equal_costs_share_the_weight(costs):
    weights, _ = graphs.adaptive_weights(np.array([costs], dtype=float))
    assert weights.tolist() == [[0.5, 0.5]]


def test_graph_and_laplacians_equal_their_definitions():
    X, F = samples(30), samples(30, d=2, seed=1)
    S = graphs.adaptive_graph(X, 4)
    np.testing.assert_allclose(S.toarray(), ang(sqdist(X.T), 4), atol=1e-12)
    W = sym(S.toarray())
    L = graphs.laplacian(graphs.symmetrise(S))
    np.testing.assert_allclose(L.toarray(), lap(W), atol=1e-14)
    assert graphs.laplacian_trace(L, F) == pytest.approx((W * sqdist(F.T)).sum() / 2)
    normalised = graphs.normalise_by_degree(graphs.symmetrise(S)).toarray()
    np.testing.assert_allclose(normalised, W / np.sqrt(np.outer(W.sum(1), W.sum(1))))
