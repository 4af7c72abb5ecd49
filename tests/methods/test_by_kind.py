import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

import mvsub
from mvsub import ByKind
from mvsub.evaluation.scores import clustering_scores
from mvsub.methods.by_kind import standardised, standardised_samples
from mvsub.model.model import Model
from mvsub.numerics.arrays import dense
from mvsub.views.checking import check_views

RNG = np.random.default_rng(0)
FEATURES = RNG.normal(5, [1, 10, 100], size=(30, 3))
COUNTS = RNG.poisson(2, size=(30, 80)) * (RNG.random((30, 80)) < 0.15)
PATH = np.eye(30, k=1) + np.eye(30, k=-1)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_each_kind_gets_its_reading(form):
    read = ByKind().fit_transform([FEATURES, form(COUNTS), form(COUNTS / 7), form(PATH)])
    assert read.kinds == ("features", "counts", "counts", "counts")
    assert [sparse.issparse(X) for X in read[1:]] == [form is sparse.csr_array] * 3
    np.testing.assert_array_equal(read[0], FEATURES)
    root = np.diag((PATH.sum(axis=1) + 1) ** -0.5)
    S = root @ (PATH + np.eye(30)) @ root
    tf_idf = TfidfTransformer().fit_transform(np.sqrt(COUNTS)).toarray()
    for X, expected in zip(read[1:], [tf_idf, normalize(COUNTS), normalize(S @ S)], strict=True):
        np.testing.assert_allclose(dense(X), np.c_[expected, np.zeros(30)])


def test_z_scored_views_weigh_as_much_as_text_and_a_kernel_counts_as_features():
    read = ByKind(features="zscore").fit_transform([FEATURES, FEATURES @ FEATURES.T, COUNTS])
    assert read.kinds == ("features", "features", "counts")
    np.testing.assert_allclose([np.sum(X**2) / 30 for X in read], 1)
    np.testing.assert_allclose(read[0].var(axis=0), 1 / 3)


def test_empty_documents_and_isolated_samples_are_near_no_other():
    counts, graph = COUNTS.copy(), PATH.copy()
    counts[0] = graph[:2] = graph[:, :2] = 0
    for X in ByKind().fit_transform([counts, graph]):
        np.testing.assert_allclose(X @ X[0], np.eye(30)[0])


def test_missing_views_shape_nothing_and_stay_missing():
    present = np.c_[np.tile(np.arange(30)[:, None] >= 5, 3), np.ones(30, bool)]
    scaler = ByKind(features="zscore")
    read = scaler.fit_transform([FEATURES, COUNTS, PATH, FEATURES], present=present)
    alone = scaler.fit_transform([FEATURES[5:], COUNTS[5:], PATH[5:, 5:]])
    assert all(np.isnan(X[:5]).all() for X in read[:3])
    for X, expected in zip([read[0], read[1], read[2][:, 5:]], alone, strict=True):
        np.testing.assert_allclose(X[5:], expected)


def test_a_new_sample_is_read_by_its_links_to_the_fitted_ones():
    (new,) = ByKind().fit([PATH]).transform([np.eye(30)[[10]]])
    np.testing.assert_allclose(new[0], np.isin(np.arange(31), [9, 10, 11]) / np.sqrt(3))


@pytest.mark.parametrize("n_axes", [4, 200])
def test_axes_are_the_principal_ones_of_the_samples_that_have_the_view(n_axes):
    present = np.c_[np.arange(30) >= 5, np.ones(30, bool)]
    read = ByKind(n_axes=n_axes).fit_transform([COUNTS, FEATURES], present=present)
    (weighted,) = ByKind().fit_transform([COUNTS[5:]])
    expected = normalize(PCA(min(n_axes, 24), svd_solver="full").fit_transform(weighted))
    assert read.kinds == ("features", "features")
    np.testing.assert_allclose(read[0][5:] @ read[0][5:].T, expected @ expected.T, atol=1e-8)
    np.testing.assert_array_equal(read[1], FEATURES)


def test_identical_documents_have_no_axes():
    (read,) = ByKind(n_axes=4).fit_transform([sparse.csr_array(np.tile(COUNTS[0], (30, 1)))])
    np.testing.assert_array_equal(read, 0)


@pytest.mark.parametrize("n_axes", [None, 4])
def test_every_reading_survives_saving(tmp_path, n_axes):
    Xs = [FEATURES, COUNTS, COUNTS / 7, PATH]
    reader = ByKind(features="zscore", n_axes=n_axes).fit(Xs)
    mvsub.save_model(Model(name="m", method=mvsub.GMC(), preprocess=reader), tmp_path / "m")
    loaded = mvsub.load_model(tmp_path / "m").preprocess
    np.testing.assert_equal(list(loaded.transform(Xs)), list(reader.transform(Xs)))


def test_a_methods_own_scaling_spares_counts():
    views = check_views([FEATURES, COUNTS])
    by_feature, by_sample = standardised(views), standardised_samples(views)
    np.testing.assert_allclose(by_feature[0].std(axis=0), 1)
    np.testing.assert_allclose(by_sample[0].std(axis=1, ddof=1), 1)
    np.testing.assert_allclose(by_feature[1], normalize(COUNTS))
    np.testing.assert_allclose(by_sample[1], np.sqrt(79) * normalize(COUNTS))


def test_amgl_finds_the_topics_of_bbcsport(data_dir_with):
    data = mvsub.load_dataset("bbcsport", data_dir=data_dir_with("bbcsport"))
    model = mvsub.AMGLClustering(n_clusters=5, random_state=0)
    labels = model.fit_predict(ByKind().fit_transform(data.views))
    assert clustering_scores(data.labels, labels)["accuracy"] > 0.97
