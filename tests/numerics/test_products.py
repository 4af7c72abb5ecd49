import numpy as np
import pytest
from scipy import sparse

from mvsub.numerics.products import RowProducts, gram, stored_columns, take_columns

RNG = np.random.default_rng(0)
DENSITIES = {
    "mixed": np.r_[np.full(10, 0.9), np.full(30, 0.03), np.zeros(5)],
    "full": np.ones(8),
    "wide": np.full(9000, 0.0002),
    "empty": np.zeros(6),
}


@pytest.mark.parametrize("case", DENSITIES)
@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array, sparse.csc_array])
def test_products_are_those_of_the_dense_matrices(case, store):
    shape = 2, 50, len(DENSITIES[case])
    X, Q = RNG.normal(size=shape) * (RNG.random(shape) < DENSITIES[case])
    np.testing.assert_allclose(gram(store(X)), X @ X.T, atol=1e-12)
    for queries in (Q[:7], sparse.csr_array(Q[:7])):
        np.testing.assert_allclose(RowProducts(store(X))(queries), Q[:7] @ X.T, atol=1e-12)


def test_the_width_costs_nothing():
    X = sparse.csr_array(([1.0, 2.0, 3.0], [5, 10**15, 5], [0, 2, 3]), shape=(2, 10**16))
    assert [part.tolist() for part in stored_columns(X)] == [[5, 10**15], [2, 1]]
    assert take_columns(X, np.array([3, 5])).toarray().tolist() == [[0, 1], [0, 3]]
    assert gram(X).tolist() == [[5, 3], [3, 9]]
