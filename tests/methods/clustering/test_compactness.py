import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from mvsub import DSSMSC, LMSC, LRR
from mvsub.methods.clustering.compactness import warn_of_missed_groups


def blobs(n, width, n_views, spread=1):
    X, labels = make_blobs(n, width * n_views, cluster_std=spread, random_state=0)
    return np.split(X, n_views, axis=1), labels


@pytest.mark.parametrize(
    ("method", "data", "parameter", "cure"),
    [
        (LMSC(), blobs(60, 8, 4, spread=3), "n_components", 3),
        (LRR(lam=5.0), blobs(60, 24, 1), "lam", 0.2),
        (DSSMSC(), blobs(60, 40, 2, spread=4), "n_specific", 3),
    ],
    ids=["lmsc", "lrr", "dss_msc"],
)
def test_missed_blobs_are_reported_and_the_advice_finds_them(method, data, parameter, cure):
    Xs, labels = data
    method.set_params(n_clusters=3, random_state=0)
    with pytest.warns(UserWarning, match=f"missed them. Lower {parameter}"):
        assert adjusted_rand_score(labels, method.fit_predict(Xs)) < 0.7
    assert adjusted_rand_score(labels, method.set_params(**{parameter: cure}).fit_predict(Xs)) > 0.9


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("width", [8, 500])
def test_only_loose_clusters_are_reported(width, store):
    Xs, labels = blobs(60, width, 2)
    units = [store(normalize(X)) for X in Xs]
    warn_of_missed_groups(units, labels, "It", "Retry")
    with pytest.warns(UserWarning, match="It has missed them. Retry"):
        warn_of_missed_groups(units, np.r_[(labels[:6] + 1) % 3, labels[6:]], "It", "Retry")


def test_groups_of_identical_samples_are_no_cause():
    labels = np.arange(30) % 3
    warn_of_missed_groups([normalize(np.tri(3) + 0.1)[labels]], labels, "It", "Retry")
