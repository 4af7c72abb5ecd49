import numpy as np
import pytest
from scipy import sparse

from mvsub.diagnostics.markers import markers

GROUPS = np.arange(60) % 3
EVERYONE = np.ones(60, dtype=bool)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_the_effect_is_cohen_s_d(store):
    X = np.random.default_rng(0).normal(size=(60, 6))
    X[:, :2] = [0, 7]
    X[GROUPS == 1, 4] -= 3
    present = np.arange(60) >= 5
    (best,) = [it for it in markers(store(X), present, GROUPS, 1) if it.group == 1]
    inside, outside = X[present & (GROUPS == 1), 4], X[present & (GROUPS != 1), 4]
    pooled = np.sqrt((inside.var() * len(inside) + outside.var() * len(outside)) / 53)
    expected = 4, (inside.mean() - outside.mean()) / pooled, inside.mean(), outside.mean()
    np.testing.assert_allclose(best[1:], expected)


def test_a_perfect_marker_far_from_zero_is_finite_and_a_constant_is_none():
    X = 1e9 + np.column_stack([np.zeros(60), GROUPS == 2])
    found = list(markers(X, EVERYONE, GROUPS, 5))
    assert [it.feature for it in found] == [1, 1, 1]
    assert 10 < found[2].effect < 100
