import numpy as np
import pytest
from scipy import sparse

from literal import propagation
from mvsub.numerics.graphs import adaptive_graph, laplacian, symmetrise
from mvsub.numerics.harmonic import harmonic


def path(weights):
    return laplacian(sparse.diags_array([weights, weights], offsets=[1, -1], format="csr"))


@pytest.mark.parametrize(("n", "k"), [(60, 5), (800, 45)], ids=["factorised", "iterative"])
def test_equals_the_dense_solve(n, k):
    X = np.random.default_rng(0).normal(size=(n, 5))
    L = laplacian(symmetrise(adaptive_graph(X, k)))
    labels = np.where(np.arange(n) < 9, np.arange(n) % 3, -1)
    expected = propagation.harmonic(L.toarray(), labels)
    np.testing.assert_allclose(harmonic(L, labels, 3), expected, atol=1e-9)


@pytest.mark.parametrize("n", [5, 10_100], ids=["short", "too long for conjugate gradients"])
def test_interpolates_linearly_along_a_path(n):
    labels = np.r_[0, np.full(n - 2, -1), 1]
    F = harmonic(path(np.ones(n - 1)), labels, 2)
    np.testing.assert_allclose(F[:, 1], np.linspace(0, 1, n), atol=1e-8)


@pytest.mark.parametrize("link", [0, 1e-17])
def test_a_component_without_labels_gets_zeros(link):
    F = harmonic(path(np.array([1, 1, link, 1.0])), np.array([0, -1, 1, -1, -1]), 2)
    np.testing.assert_allclose(F, [[1, 0], [0.5, 0.5], [0, 1], [0, 0], [0, 0]])


def test_fully_labelled_samples_keep_their_labels():
    assert harmonic(path(np.ones(1)), np.array([1, 0]), 2).tolist() == [[0, 1], [1, 0]]
