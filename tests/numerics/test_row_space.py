import numpy as np
import pytest
from scipy import sparse

from mvsub.numerics.row_space import row_space, row_space_coordinates


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("width", [8, 50])
def test_coordinates_keep_the_inner_products_in_as_many_rows_as_the_rank(width, store):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20, 5)) @ rng.normal(size=(5, width))
    coordinates = row_space_coordinates(store(X))
    assert coordinates.shape == (5, 20)
    np.testing.assert_allclose(coordinates.T @ coordinates, X @ X.T, atol=1e-10)


def test_a_faint_direction_is_kept():
    X = np.random.default_rng(0).normal(size=(20, 3)) * [1, 1, 1e-9]
    assert len(row_space(X)[0]) == 3


@pytest.mark.parametrize("width", [2, 9])
def test_zero_data_has_only_the_rows_asked_for(width):
    np.testing.assert_array_equal(row_space_coordinates(np.zeros((4, width)), 3), np.zeros((3, 4)))
