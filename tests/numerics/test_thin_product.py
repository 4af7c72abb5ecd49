import numpy as np
import pytest

from literal.operators import svt
from mvsub.numerics.thin_product import ThinProduct, solve_complement, threshold_product


def product(k, decay=1.0):
    rng = np.random.default_rng(k)
    mixed = rng.normal(size=(k, k)) * decay ** np.arange(k)
    return ThinProduct(rng.normal(size=(20, k)), mixed @ rng.normal(size=(k, 30)))


CASES = {
    "thin": product(5),
    "wider_than_the_matrix": product(40),
    "ill_conditioned": product(12, decay=0.1),
    "dependent": ThinProduct.sum(product(4), product(4), product(3)),
    "zero_columns": ThinProduct.sum(product(4), ThinProduct(np.zeros((20, 2)), np.ones((2, 30)))),
}


def test_a_sum_joins_the_factors():
    A, B = product(2), product(3)
    total = ThinProduct.sum(A, ThinProduct.zeros(20, 30), B)
    np.testing.assert_allclose(total.premultiplied(np.eye(20)), A.left @ A.right + B.left @ B.right)


@pytest.mark.parametrize("share", [10, 1.001, 0.5, 2e-3, 1e-5, 1e-10])
@pytest.mark.parametrize("case", CASES)
def test_thresholding_equals_that_of_the_dense_matrix(case, share):
    B = CASES[case]
    dense = B.left @ B.right
    size = np.linalg.norm(dense, 2)
    result, expected = threshold_product(B, share * size), svt(dense, share * size)
    np.testing.assert_allclose(result.left @ result.right, expected, atol=1e-11 * size)
    assert len(result.right) == np.linalg.matrix_rank(expected, 1e-13 * size)


def test_non_finite_factors_are_refused():
    with pytest.raises(FloatingPointError):
        threshold_product(ThinProduct(np.full((3, 1), np.nan), np.ones((1, 3))), 1)


@pytest.mark.parametrize("k", [0, 5, 40])
def test_the_complement_system_is_solved(k):
    left, right = np.random.default_rng(0).normal(size=(2, k, 30)) / 30**0.5
    Z, N = ThinProduct(right.T, left).T, np.random.default_rng(1).normal(size=(4, 30))
    T = np.eye(30) - left.T @ right
    H = solve_complement(N, Z, 1.5)
    np.testing.assert_allclose(H @ (1.5 * np.eye(30) + T @ T.T), N, atol=1e-12)
