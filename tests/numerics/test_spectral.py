import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import eigsh
from scipy.stats import ortho_group
from sklearn.metrics import adjusted_rand_score

from literal.operators import discretise
from mvsub.numerics.graphs import laplacian, normalise_by_degree
from mvsub.numerics.spectral import (
    coefficient_affinity,
    leading_graph_eigenpairs,
    rotation_labels,
    spectral_clustering,
)

storages = pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
# A connected graph of over 600 samples goes to Lanczos iteration.
either_solver = pytest.mark.parametrize("size", [50, 610], ids=["decomposition", "lanczos"])


def blocks(sizes, leak):
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    weights = rng.random((len(labels),) * 2) ** 4 * np.where(labels[:, None] == labels, 1, leak)
    return weights + weights.T, labels


def assert_leading(S, count, store=np.asarray):
    values, vectors = leading_graph_eigenpairs(store(S), count)
    np.testing.assert_allclose(values, np.linalg.eigvalsh(S)[::-1][:count], atol=1e-9)
    np.testing.assert_allclose(S @ vectors, vectors * values, atol=1e-8)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(count), atol=1e-9)


@storages
@either_solver
@pytest.mark.parametrize("leak", [0, 0.01, 1])
def test_eigenpairs_are_the_leading_ones(leak, store, size):
    assert_leading(normalise_by_degree(blocks([size, 20, 30], leak)[0]), 5, store)


@either_solver
@pytest.mark.parametrize("n_blocks", [2, 6])
def test_a_dense_graph_that_is_all_but_disconnected_keeps_every_copy(n_blocks, size):
    assert_leading(normalise_by_degree(blocks([size // n_blocks] * n_blocks, 1e-16)[0]), n_blocks)


@either_solver
def test_a_dense_graph_of_rank_one(size):
    assert_leading(np.full((size, size), 1 / size), 4)


@either_solver
def test_a_negated_laplacian_gives_one_zero_per_component(size):
    L = laplacian(sparse.csr_array(blocks([size, 20, 30], 0)[0]))
    values, _ = leading_graph_eigenpairs(-L, 4)
    np.testing.assert_allclose(values[:3], 0, atol=1e-9)
    assert values[3] < -0.5


@storages
def test_the_largest_components_come_first(store):
    W, labels = blocks([3, 20, 2, 30], 0)
    _, vectors = leading_graph_eigenpairs(normalise_by_degree(store(W)), 2)
    np.testing.assert_array_equal(vectors != 0, labels[:, None] == [3, 1])


@storages
@pytest.mark.parametrize("leak", [0, 0.05])
def test_clustering_finds_the_blocks(leak, store):
    W, labels = blocks([20, 30, 40], leak)
    found = spectral_clustering(store(W), 3, np.random.RandomState(0))
    assert adjusted_rand_score(labels, found) == 1


@storages
def test_an_isolated_sample_leaves_the_others_alone(store):
    W, labels = blocks([20, 30], 0.01)
    W[0] = W[:, 0] = 0
    found = spectral_clustering(store(W), 2, np.random.RandomState(0))
    assert adjusted_rand_score(labels[1:], found[1:]) == 1


def test_coefficients_of_opposite_signs_do_not_cancel():
    affinity = coefficient_affinity(np.array([[1.0, -2], [2, 0]]))
    np.testing.assert_array_equal(affinity, [[2, 4], [4, 0]])


def eigsh_for_one_restart(*args, **named):
    return eigsh(*args, **named | {"maxiter": 1})


def test_a_stalled_iteration_gives_way_to_a_dense_solve(monkeypatch):
    monkeypatch.setattr("mvsub.numerics.spectral.eigsh", eigsh_for_one_restart)
    path = sparse.diags_array([np.ones(699)] * 2, offsets=[-1, 1], format="csr")
    values, _ = leading_graph_eigenpairs(path, 3)
    np.testing.assert_allclose(values, 2 * np.cos(np.pi * np.arange(1, 4) / 701), atol=1e-12)


def test_a_rotated_partition_is_recovered():
    labels = np.arange(40) % 4
    rotated = np.eye(4)[labels] @ ortho_group.rvs(4, random_state=0)
    assert adjusted_rand_score(labels, rotation_labels(rotated)) == 1


def test_the_rotation_equals_its_transcription():
    U = np.random.default_rng(0).normal(size=(81, 5))
    np.testing.assert_array_equal(rotation_labels(U), discretise(U))
