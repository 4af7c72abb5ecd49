import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

from mvsub import LogScaler, MultiView, PrincipalAxes, ViewScaler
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


def test_logarithms_keep_zeros_gaps_and_graphs():
    counts = np.array([[0, 2], [6, 0], [14, 0]])
    Xs = [np.array([[0], [np.nan], [2]]), sparse.csr_array(counts), np.ones((3, 3))]
    dense, thin, graph = LogScaler(offset=2).fit_transform(
        MultiView(Xs, kinds=[None, None, "graph"])
    )
    np.testing.assert_allclose(dense, [[0], [np.nan], [np.log(2)]])
    np.testing.assert_allclose(thin.data, np.log([2, 4, 8]))
    np.testing.assert_array_equal(graph, Xs[2])
    np.testing.assert_array_equal(Xs[1].toarray(), counts)


def test_logarithms_of_negative_values():
    Xs = {"reads": np.array([[1.0], [3]]), "protein": np.array([[-1.0], [3]])}
    with pytest.raises(ValueError, match=r"View 'protein' has negative.*negatives=skip"):
        LogScaler().fit(Xs)
    signed = LogScaler(negatives="signed").fit_transform(Xs)[1]
    np.testing.assert_allclose(signed.ravel(), np.log([1 / 2, 4]))
    skipping = LogScaler(negatives="skip").fit(Xs)
    alone = skipping.transform({name: X[1:] for name, X in Xs.items()})
    np.testing.assert_allclose(np.ravel(alone), [np.log(4), 3])
    with pytest.raises(ValueError, match="had none in the fit"):
        skipping.transform([Xs["protein"]] * 2)
