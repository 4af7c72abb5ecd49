import numpy as np
import pytest

from literal.latlrr import latlrr
from mvsub.methods.recognition.latlrr import LatLRR, decompose
from synthetic import unpaired


def on_principal_axes(X):
    return X @ np.linalg.svd(X, full_matrices=False)[2].T


# With these weights, the error never appears, appears late, and appears early.
@pytest.mark.parametrize("lam", [100.0, 0.4, 0.02])
@pytest.mark.parametrize(
    ("n_features", "prepare"), [(12, np.asarray), (60, np.asarray), (12, on_principal_axes)]
)
def test_it_equals_the_literal_version(n_features, prepare, lam):
    X, y, _ = unpaired(n_features=n_features, per_cell=4)
    X = prepare(X)
    fitted = LatLRR(lam=lam).fit(X, y)
    features, residuals = latlrr(X.T, 1000, lam)
    assert fitted.stop_reason_ == "converged"
    np.testing.assert_allclose(fitted.components_, features, atol=1e-9)
    np.testing.assert_allclose(fitted.history_["residual"], residuals, atol=1e-9)


def test_probing_a_few_columns_changes_no_iterate():
    X, y, _ = unpaired(n_features=12, per_cell=12)
    fitted = LatLRR(lam=0.2).fit(X, y)
    features, residuals = latlrr(X.T, 1000, 0.2)
    np.testing.assert_allclose(fitted.components_, features, atol=1e-9)
    assert np.all(fitted.history_["residual"] <= np.add(residuals, 1e-9))


def test_input_on_its_principal_axes_needs_no_rotation():
    X = on_principal_axes(unpaired()[0]).T
    U, sigma, R = decompose(X)
    np.testing.assert_array_equal(U, np.eye(len(X)))
    np.testing.assert_allclose(R.T @ R, U, atol=1e-10)
    np.testing.assert_allclose(sigma[:, None] * R.T, X, atol=1e-14)
