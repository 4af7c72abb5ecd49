import numpy as np
import pytest

from mvsub.numerics.weights import power_weights, root_weights


@pytest.mark.parametrize("r", [1.5, 2, 5])
def test_power_weights_equalise_the_slopes(r):
    losses = np.array([0.3, 2.0, 11.0])
    w = power_weights(losses, r)
    assert w.sum() == pytest.approx(1)
    np.testing.assert_allclose(w ** (r - 1) * losses, w[0] ** (r - 1) * losses[0])


def test_a_zero_loss_and_an_exponent_near_one_do_not_overflow():
    np.testing.assert_allclose(power_weights(np.array([0, 1.0]), 1.001), [1, 0])


def test_root_weights_are_the_slope_of_the_root_and_finite():
    w = root_weights(np.array([4.0, 0]))
    assert w[0] == 0.25
    assert 1e12 < w[1] < np.inf
