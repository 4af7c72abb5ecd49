import numpy as np
import pytest
from sklearn.decomposition import PCA

from mvsub import PrincipalAxes, ViewScaler
from synthetic import paired, unpaired


@pytest.mark.parametrize("n_features", [20, 200])
def test_principal_axes_are_the_pca_of_unit_length_samples(n_features):
    X, _, _ = unpaired(n_features=n_features)
    lengths = np.arange(1, len(X) + 1)[:, None]
    found = PrincipalAxes(n_axes=5).fit_transform(X * lengths)
    np.testing.assert_allclose(
        np.abs(found), np.abs(PCA(5, svd_solver="full").fit_transform(X)), atol=1e-9
    )


def test_principal_axes_stop_at_the_rank():
    X, _, _ = unpaired(n_features=200)
    assert PrincipalAxes().fit_transform(X).shape == (48, 47)


def test_view_scaler_ignores_missing_rows_and_keeps_them_missing():
    Xs, _ = paired()
    Xs[0][:10] = np.nan
    scaled = ViewScaler().fit_transform(Xs)[0]
    assert np.isnan(scaled[:10]).all()
    np.testing.assert_allclose(scaled[10:].mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(scaled[10:].std(axis=0), 1)
