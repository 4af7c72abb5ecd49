import numpy as np
import pytest

from literal.operators import svt
from mvsub.numerics.low_rank import LowRank, solve_complement, threshold_factors

N = 30


def factors(r, seed=0):
    return LowRank(*np.random.default_rng(seed).normal(size=(2, r, N)) / N**0.5)


def test_sums_products_and_transposes_are_those_of_the_matrices():
    Y, Z, A = factors(2), factors(3, 1), factors(4, 2).L
    np.testing.assert_allclose((Y + Z).T.after(A), A @ (Y.dense() + Z.dense()).T, atol=1e-14)


@pytest.mark.parametrize("r", [0, 5, 40])
@pytest.mark.parametrize("t", [1e-4, 0.8, 100])
def test_thresholding_matches_the_svd_and_keeps_only_the_rank(r, t):
    Z = factors(r)
    J, expected = threshold_factors(Z, t), svt(Z.dense(), t)
    np.testing.assert_allclose(J.dense(), expected, atol=1e-9)
    assert len(J.L) == np.linalg.matrix_rank(expected)


def test_thresholding_takes_dependent_and_zero_rows():
    Z = factors(3) + LowRank(-factors(3).L, factors(3, 1).R) + LowRank(*np.zeros((2, 1, N)))
    np.testing.assert_allclose(threshold_factors(Z, 0.01).dense(), svt(Z.dense(), 0.01), atol=1e-9)


@pytest.mark.parametrize("r", [0, 5, 40])
def test_the_complement_system_is_solved(r):
    Z, right = factors(r), factors(4, 1).L
    T = np.eye(N) - Z.dense()
    H = solve_complement(right, Z, 1.5)
    np.testing.assert_allclose(H @ (1.5 * np.eye(N) + T @ T.T), right, atol=1e-12)
