import numpy as np
import pytest
from scipy.stats import zscore

from literal.opmc import opmc
from mvsub import ConcatKMeans
from synthetic import paired

XS, _ = paired(widths=(12, 8, 2), noise=2.5)


@pytest.mark.parametrize("seed", range(3))
def test_it_computes_what_opmc_does(seed):
    first = np.random.RandomState(seed).permutation(60) % 3
    labels = ConcatKMeans(n_clusters=3, n_init=1, random_state=seed).fit_predict(XS)
    np.testing.assert_array_equal(labels, opmc(XS, first, np.random.default_rng(0)))


def test_restarts_lower_the_inertia_and_each_sample_has_its_nearest_mean():
    one, many = (ConcatKMeans(n_clusters=5, n_init=n, random_state=0).fit(XS) for n in (1, 20))
    X = zscore(np.hstack(XS))
    means = np.array([X[many.labels_ == cluster].mean(axis=0) for cluster in range(5)])
    assert many.inertia_ == pytest.approx(((X[:, None] - means) ** 2).sum(axis=2).min(axis=1).sum())
    assert many.inertia_ < one.inertia_
