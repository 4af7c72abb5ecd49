import numpy as np
import pytest

from mvsub.numerics.factored import Factored, share_left_factor


def random_term(rank, seed):
    rng = np.random.default_rng(seed)
    return Factored(np.linalg.qr(rng.normal(size=(8, rank)))[0], rng.normal(size=(rank, 12)))


@pytest.mark.parametrize("rank", [2, 5])
def test_arithmetic_equals_that_of_the_dense_matrices(rank):
    first, second = random_term(rank, 0), random_term(rank, 1)
    total = Factored.zeros(8, 12) + first + second * -3
    expected = first.dense() - 3 * second.dense()
    assert (total.left is None) == (2 * rank >= 8)
    np.testing.assert_allclose(total.dense(), expected)
    np.testing.assert_allclose(total.columns(np.array([4, 1])), expected[:, [4, 1]])
    np.testing.assert_allclose(total.premultiplied(np.tri(3, 8)), np.tri(3, 8) @ expected)
    assert total.norm_bound() >= np.linalg.norm(expected) * (1 - 1e-12)


def test_norm_bound_is_reached_by_equal_terms():
    doubled = random_term(2, 0) + random_term(2, 0)
    assert doubled.norm_bound() == pytest.approx(np.linalg.norm(doubled.dense()))


def test_left_factors_are_kept_only_if_they_are_equal():
    first, second = random_term(2, 0), random_term(2, 1)
    assert all(M.left is first.left for M in share_left_factor([first, first * 2]))
    shared = share_left_factor([first, second])
    np.testing.assert_array_equal([M.right for M in shared], [first.dense(), second.dense()])
