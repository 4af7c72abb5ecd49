import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import pdist

from mvsub.numerics.arrays import dense
from mvsub.numerics.scaling import feature_scaling, standardise_rows, unit_rows, z_score

X = np.random.default_rng(0).normal(3, 2, size=(30, 4))


def test_z_scores_equal_scipys():
    np.testing.assert_allclose(z_score(X), stats.zscore(X))


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("value", [0, 0.1, 1e9 + 0.1])
def test_a_constant_feature_is_ignored_even_in_new_samples(container, value):
    scaling = feature_scaling(container(np.column_stack([X, np.full(30, value)])))
    assert not dense(scaling.apply(container(np.ones((2, 5)))))[:, -1].any()


def test_a_sparse_view_stays_sparse_and_keeps_the_same_distances():
    scores = z_score(sparse.csr_array(X))
    assert sparse.issparse(scores)
    np.testing.assert_allclose(pdist(scores.toarray()), pdist(stats.zscore(X)))


def test_rows_are_standardised_and_constant_ones_become_zero():
    rows = standardise_rows(np.vstack([X, np.zeros(4), np.full(4, 0.1)]))
    np.testing.assert_allclose(rows[:30], stats.zscore(X, axis=1, ddof=1))
    assert not rows[30:].any()


def test_rows_get_unit_length_however_small_they_are():
    X = np.array([[3.0, 4.0], [3e-40, 4e-40], [0.0, 0.0]])
    np.testing.assert_allclose(unit_rows(X), [[0.6, 0.8], [0.6, 0.8], [0, 0]])
