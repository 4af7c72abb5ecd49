import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import scale

from mvsub.data.catalogue import load_dataset
from mvsub.methods.clustering.concat_spectral import ConcatSpectral
from mvsub.methods.concatenation import concatenate_scaled
from mvsub.numerics.arrays import dense
from synthetic import paired


def documents(labels, seed=0):
    """Word counts: each class favours 20 words of 400, and lengths vary tenfold."""
    rng = np.random.default_rng(seed)
    rates = np.where(np.arange(400) // 20 == labels[:, None], 0.5, 0.02)
    return rng.poisson(rates) * rng.integers(1, 11, size=(len(labels), 1))


def test_the_graph_is_scikit_learns_on_z_scores():
    Xs, _ = paired()
    links = kneighbors_graph(scale(np.hstack(Xs)), 10).toarray()
    model = ConcatSpectral(n_clusters=3).fit([Xs[0] * 1000, Xs[1] + 50, Xs[2]])
    np.testing.assert_array_equal(model.affinity_.toarray(), (links + links.T) / 2)


def test_storage_does_not_change_the_scaling():
    Xs, labels = paired()
    Xs.append(documents(labels).astype(float))
    stored = concatenate_scaled([sparse.csr_array(X) for X in Xs])
    np.testing.assert_allclose(dense(stored), dense(concatenate_scaled(Xs)))


def test_text_weighs_as_much_as_the_average_other_view():
    Xs, labels = paired(widths=(12, 4))
    X = dense(concatenate_scaled([*Xs, documents(labels).astype(float)]))
    np.testing.assert_allclose(
        (X[:, 16:] ** 2).sum(axis=1), (X[:, :16] ** 2).sum(axis=1).mean() / 2
    )


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_text_is_clustered_by_topic(store):
    labels = paired()[1]
    found = ConcatSpectral(n_clusters=3, random_state=0).fit_predict([store(documents(labels))])
    assert adjusted_rand_score(labels, found) == 1


def test_empty_documents_do_not_become_everyones_neighbours():
    labels = paired()[1]
    X = documents(labels)
    X[:12] = 0
    model = ConcatSpectral(n_clusters=3, random_state=0).fit([X])
    assert adjusted_rand_score(labels[12:], model.labels_[12:]) == 1


def test_fewer_samples_than_neighbours_link_to_all():
    model = ConcatSpectral(n_clusters=2, random_state=0).fit(paired(2, 3)[0])
    np.testing.assert_array_equal(model.affinity_.toarray(), 1 - np.eye(6))


def test_bbcsport(data_dir_with):
    data = load_dataset("bbcsport", data_dir_with("bbcsport"))
    found = ConcatSpectral(n_clusters=5, random_state=100).fit_predict(data.views)
    assert adjusted_rand_score(data.labels, found) > 0.9
