import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from literal import operators
from mvsub.numerics.kernels import (
    densify_if_faster,
    snf_kernel,
    squared_distances,
    strongest_links,
)

X = np.random.default_rng(0).normal(size=(150, 6))


@pytest.mark.parametrize("density", [0.02, 0.5])
def test_sparse_views_are_densified_only_when_full(density):
    counts = sparse.random_array((90, 200), density=density, format="csr", random_state=0)
    assert sparse.issparse(densify_if_faster(counts)) == (density == 0.02)
    expected = cdist(counts.toarray(), counts.toarray(), "sqeuclidean")
    np.testing.assert_allclose(squared_distances(counts), expected, atol=1e-12)


def test_distances_stay_accurate_far_from_the_origin_and_duplicates_coincide():
    far = np.vstack([X, X[:1]]) + 1e6
    D = squared_distances(far)
    np.testing.assert_allclose(D, cdist(far, far, "sqeuclidean"), rtol=1e-9)
    assert D[0, -1] == 0


def test_the_kernel_and_its_links_equal_their_definitions():
    D = squared_distances(X)
    W = snf_kernel(D, 7, 0.4)
    np.testing.assert_allclose(W, operators.snf_kernel(D, 7, 0.4))
    np.testing.assert_allclose(strongest_links(W, 7).toarray(), operators.strongest(W, 7))


def test_a_crowd_of_duplicates_keeps_a_finite_similarity_and_all_its_ties():
    W = snf_kernel(squared_distances(np.vstack([np.zeros((10, 6)), X])), 5)
    assert W[:10].max() == pytest.approx(W[10:].max())
    np.testing.assert_allclose(strongest_links(W, 5).toarray()[:10, :10], 0.1)
