import numpy as np

from literal.operators import lap
from mvsub.numerics.partitions import Partition


def test_products_equal_those_with_the_dense_matrices():
    keys = np.array([7, 2, 7, 9, 2, 7])
    A, same = np.random.default_rng(0).normal(size=(3, 6)), 1.0 * (keys[:, None] == keys)
    groups = Partition(keys)
    np.testing.assert_allclose(groups.sums(A), A @ (keys[:, None] == [2, 7, 9]))
    np.testing.assert_allclose(groups.averaged(A), A @ same / same.sum(axis=0))
    np.testing.assert_allclose(groups.times_laplacian(A), A @ lap(same), atol=1e-14)
