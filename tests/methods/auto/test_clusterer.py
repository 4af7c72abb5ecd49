import numpy as np
from scipy import linalg, sparse
from sklearn.metrics import adjusted_rand_score as ari

from mvsub.data.catalogue import load_dataset
from mvsub.methods.auto.clusterer import AutoClusterer
from mvsub.methods.auto.spectrum import Spectrum
from synthetic import paired


def test_the_diffusion_map_factors_the_heat_kernel():
    W = np.random.default_rng(0).random((7, 7)) ** 4
    W += W.T
    L = np.eye(7) - W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=1)))
    E = Spectrum.of(sparse.csr_array(W), 7).diffusion_map(3)
    K = linalg.expm(-3 * L / np.linalg.eigvalsh(L)[3])
    np.testing.assert_allclose(E @ E.T, K / np.sqrt(np.outer(np.diag(K), np.diag(K))), atol=1e-10)


def test_more_components_than_clusters_are_merged_whole():
    Xs, labels = paired(n_classes=6, noise=0.05)
    found = AutoClusterer(n_clusters=2, n_neighbors=8, n_refinements=0, random_state=0).fit_predict(
        Xs
    )
    assert set(found) == {0, 1}
    assert len(set(zip(labels, found, strict=True))) == 6


def test_a_seed_repeats_and_order_does_not_matter():
    Xs, _ = paired(per_class=40, noise=1.2)
    model = AutoClusterer(n_clusters=3, random_state=0)
    found = model.fit_predict(Xs)
    np.testing.assert_array_equal(model.fit_predict(Xs), found)
    assert ari(model.fit_predict([X[::-1] for X in Xs]), found[::-1]) == 1


def test_three_samples_are_enough():
    found = AutoClusterer(n_clusters=2, random_state=0).fit_predict([np.array([[0.0], [1], [9]])])
    assert set(found) == {0, 1}


def test_bbcsport(data_dir_with):
    data = load_dataset("bbcsport", data_dir_with("bbcsport"))
    assert (
        ari(data.labels, AutoClusterer(n_clusters=5, random_state=100).fit_predict(data.views))
        > 0.9
    )


def test_the_affinity_links_anchors_by_their_own_rows():
    Xs, labels = paired(per_class=50, noise=0.2)
    model = AutoClusterer(n_clusters=3, n_anchors=75, n_neighbors=5, random_state=0).fit(Xs)
    rows, columns = model.affinity_.nonzero()
    assert model.affinity_.shape == (150, 150)
    assert len(set(rows)) == 75
    np.testing.assert_array_equal(labels[rows], labels[columns])
