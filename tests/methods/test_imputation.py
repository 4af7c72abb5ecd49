import numpy as np
import pytest
from scipy import sparse

from mvsub import ViewImputer
from synthetic import paired


@pytest.fixture
def gaps():
    Xs, _ = paired(per_class=50, noise=0.2)
    present = np.arange(150)[:, None] % 6 != np.arange(3)
    return Xs, present


def test_mean_fill_uses_the_present_rows_and_leaves_them_alone(gaps):
    Xs, present = gaps
    for X, filled, rows in zip(
        Xs, ViewImputer().fit_transform(Xs, present=present), present.T, strict=True
    ):
        np.testing.assert_array_equal(filled[rows], X[rows])
        np.testing.assert_allclose(filled[~rows], np.tile(X[rows].mean(axis=0), (25, 1)))


def test_regression_recovers_what_the_views_share(gaps):
    Xs, present = gaps
    errors = {
        strategy: np.linalg.norm(
            np.hstack(ViewImputer(strategy=strategy).fit_transform(Xs, present=present))
            - np.hstack(Xs)
        )
        for strategy in ("mean", "regression")
    }
    assert errors["regression"] < 0.5 * errors["mean"]


@pytest.mark.parametrize("strategy", ["mean", "regression"])
def test_sparse_views_stay_sparse_and_new_samples_are_filled_alike(gaps, strategy):
    Xs, present = gaps
    Xs = [sparse.csr_array(X) for X in Xs]
    imputer = ViewImputer(strategy=strategy)
    filled = imputer.fit_transform(Xs, present=present)
    assert all(map(sparse.issparse, filled))
    again = imputer.transform([X[:1] for X in Xs], present[:1])
    np.testing.assert_allclose(again[0].toarray(), filled[0][:1].toarray())
