import numpy as np
import pytest
from scipy import sparse

from mvsub.numerics.row_space import principal_coordinates, quick_polar, row_space
from mvsub.numerics.subspaces import polar


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("width", [8, 50])
def test_coordinates_keep_the_inner_products_in_as_many_rows_as_the_rank(width, store):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20, 5)) @ rng.normal(size=(5, width))
    coordinates = principal_coordinates(store(X))
    assert coordinates.shape == (5, 20)
    np.testing.assert_allclose(coordinates.T @ coordinates, X @ X.T, atol=1e-10)


def test_a_faint_direction_is_kept():
    X = np.random.default_rng(0).normal(size=(20, 3)) * [1, 1, 1e-9]
    assert len(row_space(X)[0]) == 3


@pytest.mark.parametrize("width", [2, 9])
def test_zero_data_has_only_the_rows_asked_for(width):
    np.testing.assert_array_equal(principal_coordinates(np.zeros((4, width)), 3), np.zeros((3, 4)))


@pytest.mark.parametrize("condition", [1, 1e2, 1e7])
def test_quick_polar_is_polar(condition):
    rng = np.random.default_rng(0)
    A = rng.normal(size=(6, 6)) * np.geomspace(1, condition, 6) @ rng.normal(size=(6, 15))
    np.testing.assert_allclose(quick_polar(A), polar(A), atol=1e-9)
    np.testing.assert_allclose(quick_polar(A.T), polar(A).T, atol=1e-9)
