from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import scale

from mvsub.methods.auto.reduction import Recipe, fit_reduction, fit_through_samples, principal_axes
from mvsub.methods.auto.scaling import TextScaling
from mvsub.views.kinds import is_mostly_zero

RECIPE = Recipe(n_groups=1, root_skewed=False)
RANK = RECIPE.rank


def reduction(X, denoise=True):
    return fit_reduction(X, replace(RECIPE, denoise=denoise), is_text=is_mostly_zero(X))


def counts(seed=0):
    return np.random.default_rng(seed).poisson(0.15, size=(80, 50)).astype(float)


def correlated(seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(100, 4)) @ rng.normal(size=(4, 20)) + rng.normal(size=(100, 20))


def test_text_is_tf_idf_of_root_counts_and_stays_sparse():
    X = counts()
    scaled = reduction(X).scaling.apply(X)
    assert sparse.issparse(scaled)
    expected = TfidfTransformer().fit_transform(np.sqrt(X))
    np.testing.assert_allclose(scaled.toarray(), expected.toarray())


@pytest.mark.parametrize("X", [counts(), correlated()])
def test_storage_does_not_matter(X):
    stored = sparse.csr_array(X)
    np.testing.assert_allclose(
        reduction(stored).apply(stored)[0], reduction(X).apply(X)[0], atol=1e-9
    )


def test_lanczos_axes_are_those_of_the_centred_matrix():
    X = counts()
    variances, axes = principal_axes(sparse.csr_array(X), 6)
    covariance = np.cov(X.T, bias=True)
    np.testing.assert_allclose(variances, np.linalg.eigvalsh(covariance)[::-1][:6])
    np.testing.assert_allclose(covariance @ axes, axes * variances, atol=1e-10)


@pytest.mark.parametrize("denoise", [True, False])
def test_scores_keep_the_variance_above_the_floor(denoise):
    X = correlated()
    spectrum = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1]
    signal = spectrum[:RANK] - denoise * spectrum[RANK]
    T = reduction(X, denoise=denoise).apply(X)[0]
    np.testing.assert_allclose(T.T @ T / len(T), np.diag(signal / signal.sum()), atol=1e-10)


def test_units_of_correlated_features_do_not_matter():
    X = correlated()
    rescaled = X * np.logspace(-4, 4, 20) + 7
    np.testing.assert_allclose(
        reduction(rescaled).apply(rescaled)[0], reduction(X).apply(X)[0], atol=1e-8
    )


def test_pca_scores_keep_their_leading_columns():
    X = PCA().fit_transform(correlated())
    T = reduction(X).apply(X)[0]
    np.testing.assert_allclose(np.abs(np.corrcoef(T.T, X[:, :RANK].T).diagonal(RANK)), 1)


def test_a_whitened_view_is_not_taken_for_all_floor():
    X = PCA(whiten=True).fit_transform(correlated())
    np.testing.assert_allclose(reduction(X).apply(X)[0].var(axis=0), 1 / RANK)


@pytest.mark.parametrize("X", [np.full((9, 4), 0.1), sparse.csr_array((9, 40))])
def test_a_constant_view_has_no_scores(X):
    assert reduction(X).apply(X)[0].shape == (9, 0)


def test_words_that_never_occur_cost_nothing():
    X, new = sparse.csr_array(counts()), sparse.csr_array(counts(seed=1))
    wide, wide_new = (
        sparse.csr_array((A.data, A.indices * np.int64(10**12), A.indptr), (80, 10**14))
        for A in (X, new)
    )
    np.testing.assert_allclose(
        reduction(wide).apply(wide_new)[0], reduction(X).apply(new)[0], atol=1e-9
    )


@pytest.mark.parametrize("X", [counts(), counts()[:4], np.tile(counts()[:1], (9, 1))])
def test_axes_kept_as_sums_of_samples_give_the_same_scores(X):
    expected = reduction(X).apply(counts(seed=1))[0]
    scaling = TextScaling.fit(X)
    scores = fit_through_samples(scaling, scaling.apply(X), RECIPE).apply(counts(seed=1))[0]
    np.testing.assert_allclose(scores @ scores.T, expected @ expected.T, atol=1e-9)


def test_the_residual_is_the_squared_distance_from_the_axes():
    X = correlated()
    _, residuals = reduction(X, denoise=False).apply(X)
    Z, pca = scale(X), PCA(RANK).fit(scale(X))
    left_out = ((Z - pca.inverse_transform(pca.transform(Z))) ** 2).sum(axis=1)
    np.testing.assert_allclose(residuals, left_out / pca.transform(Z).var(axis=0).sum())
