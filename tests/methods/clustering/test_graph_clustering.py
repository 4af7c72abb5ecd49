"""The clustering forms of AMGL and MLAN."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.cluster import contingency_matrix

from literal.amgl import amgl
from literal.mlan import mlan
from mvsub.data.catalogue import load_dataset
from mvsub.methods.clustering.amgl_clustering import AMGLClustering
from mvsub.methods.clustering.mlan_clustering import MLANClustering
from synthetic import paired


def accuracy(classes, clusters):
    table = contingency_matrix(classes, clusters)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(classes)


def test_mlan_gives_the_published_accuracy_on_msrcv1(data_dir_with):
    data = load_dataset(
        "msrcv1", data_dir_with("msrcv1"), views=["CM", "HOG", "GIST", "LBP", "CENTRIST"]
    )
    model = MLANClustering(n_clusters=7).fit(data.views)
    assert model.stop_reason_ == "converged"
    assert round(accuracy(data.labels, model.labels_), 3) == 0.681


def test_amgl_equals_its_transcription_and_descends():
    Xs, _ = paired(noise=1.5)
    model = AMGLClustering(n_clusters=3, random_state=0).fit(Xs)
    F, w, objective = amgl(Xs, n_clusters=3)
    np.testing.assert_allclose(model.embedding_ @ model.embedding_.T, F @ F.T, atol=1e-9)
    np.testing.assert_allclose(model.view_weights_, w / w.sum())
    np.testing.assert_allclose(model.history_["objective"], objective)
    assert (np.diff(model.history_["objective"]) <= 1e-12).all()


@pytest.mark.parametrize("lam", [1.0, 1e4], ids=["doubling", "halving"])
def test_mlan_equals_its_transcription(lam):
    Xs, _ = paired(noise=1.5)
    model = MLANClustering(n_clusters=3, lam=lam).fit(Xs)
    S, _, lams = mlan(Xs, n_clusters=3, lam=lam)
    assert model.history_["lam"] == lams
    assert lams[1] == (2 * lam if lam == 1 else lam / 2)
    np.testing.assert_allclose(model.affinity_.toarray(), S, atol=1e-8)


def test_mlan_falls_back_on_spectral_clustering():
    Xs, y = paired(widths=(30, 20), noise=1.8)
    with pytest.warns(ConvergenceWarning, match="1 connected components instead of 3"):
        model = MLANClustering(n_clusters=3, lam=1e-3, max_iter=1, random_state=0).fit(Xs)
    assert accuracy(y, model.labels_) > 0.9


@pytest.mark.parametrize("method", [AMGLClustering, MLANClustering])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_duplicates_constant_features_and_zero_rows(method, container):
    Xs, y = paired(widths=(70, 12, 6))
    rows = np.r_[np.arange(60), 0, 0, 1]
    Xs = [np.pad(X[rows], [(0, 0), (0, 1)], constant_values=1) for X in Xs]
    Xs[1][5] = 0
    model = method(n_clusters=3, random_state=0).fit([container(X) for X in Xs])
    assert accuracy(y[rows], model.labels_) > 0.95
    assert abs(model.affinity_ - model.affinity_.T).max() < 1e-12
