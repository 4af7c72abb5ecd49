import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from literal.lrr import lrr
from literal.operators import unit
from mvsub.methods.clustering.lrr import LRR, solve
from synthetic import paired


def independent_subspaces():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(15, 3)) @ rng.normal(size=(3, 20)) for _ in range(3)])
    return X, np.repeat(np.arange(3), 15)


@pytest.mark.parametrize("width", [6, 50])
@pytest.mark.parametrize("lam", [0.1, 1.0])
@pytest.mark.parametrize("max_iter", [60, 170])
def test_the_iterates_are_the_literal_ones(width, lam, max_iter):
    X = unit(paired(per_class=10, widths=(width,))[0][0].T)
    expected, residuals = lrr(X, lam=lam, max_iter=max_iter, tol=0)
    Z, trace = solve(X, lam=lam, max_iter=max_iter, tol=0)
    np.testing.assert_allclose(Z, expected, atol=1e-8)
    assert (np.array(trace.history["residual"]) >= np.array(residuals) - 1e-9).all()


def test_clean_data_gives_the_projector_on_its_row_space():
    X = unit(independent_subspaces()[0].T)
    Z, trace = solve(X, lam=100)
    assert trace.stop_reason == "converged"
    np.testing.assert_allclose(Z, np.linalg.pinv(X, rcond=1e-10) @ X, atol=1e-6)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_independent_subspaces_are_separated(store):
    X, labels = independent_subspaces()
    found = LRR(n_clusters=3, lam=10, random_state=0).fit_predict([store(X)])
    assert adjusted_rand_score(labels, found) == 1


def test_several_views_are_refused():
    with pytest.raises(ValueError, match="works on one view"):
        LRR(n_clusters=3).fit(paired()[0])


def test_a_zero_view_is_refused():
    with pytest.raises(ValueError, match="zero throughout"):
        LRR(n_clusters=3).fit([np.zeros((10, 4))])


def test_too_many_samples_are_refused_at_once():
    with pytest.raises(MemoryError, match=r"GB.*auto_cluster"):
        LRR().fit([np.ones((500_000, 1))])
