import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from mvsub.numerics.ridge import ridge

shapes = pytest.mark.parametrize("d", [6, 50], ids=["tall", "wide"])


def problem(d):
    rng = np.random.default_rng(0)
    return rng.normal(2, 1, size=(30, d)), rng.random(30) + 0.1, rng.normal(size=(30, 3))


@shapes
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_the_gradient_vanishes_at_the_fit(d, container):
    X, b, F = problem(d)
    regression = ridge(container(X), 0.7)
    C, outputs, size = regression.fit(b, F)
    A, W = np.column_stack([X, np.ones(30)]), regression.weights(C)
    np.testing.assert_allclose(A.T @ (b[:, None] * (A @ W - F)) + 0.7 * W, 0, atol=1e-9)
    np.testing.assert_allclose(outputs, A @ W, atol=1e-10)
    assert size == pytest.approx((W**2).sum())


@shapes
def test_the_fit_to_some_rows_is_ridge_regression_with_a_free_bias(d):
    X, _, F = problem(d)
    rows = np.arange(0, 30, 3)
    expected = Ridge(alpha=0.7).fit(X[rows], F[rows]).predict(X)
    np.testing.assert_allclose(ridge(X, 0.7).outputs_from(rows, F[rows]), expected, atol=1e-9)


@shapes
def test_huge_weights_on_duplicates_and_collinear_features_are_interpolated(d):
    X, b, F = problem(d)
    X[:, 0] = X[:, 1] + X[:, 2]
    X[:4], F[:4], b[:5] = X[0], F[0], 3e11
    _, outputs, _ = ridge(1e5 * X, 1000).fit(b, F)
    np.testing.assert_allclose(outputs[:5], F[:5], atol=1e-6)
