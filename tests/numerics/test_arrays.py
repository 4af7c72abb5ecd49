import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import dense, max_abs, max_row_sum, one_hot

A = np.array([[1.0, -5.0, 0.0], [3.0, 0.0, -4.0]])


def test_dense_copies_only_sparse_input():
    assert dense(A) is A
    np.testing.assert_array_equal(dense(sparse.csr_array(A)), A)


def test_max_abs_sees_both_signs_and_passes_on_nan():
    assert max_abs(A) == max_abs(-A) == 5
    assert np.isnan(max_abs(np.array([1.0, np.nan, -2.0])))


def test_max_row_sum_is_the_infinity_norm():
    assert max_row_sum(A) == np.linalg.norm(A, np.inf) == 7


def test_one_hot_leaves_unlabelled_rows_empty():
    np.testing.assert_array_equal(one_hot(np.array([1, -1, 0]), 2), [[0, 1], [0, 0], [1, 0]])
