"""Simple inputs that any method should get right, and the dirt that real data brings."""

import warnings

import numpy as np
import pytest
from scipy import sparse

import mvsub
from mvsub.evaluation.scores import clustering_scores
from synthetic import few_labels


def groups(sizes, spread=1.0, widths=(20, 30), seed=0):
    """Gaussian groups of unit variance, whose centres have this spread, shuffled."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = [spread * rng.normal(size=(len(sizes), width)) for width in widths]
    return [rng.normal(each[labels]) for each in centres], labels


def accuracy(labels, found):
    """Of the first samples, which are those that have a class."""
    return clustering_scores(labels, found[: len(labels)])["accuracy"]


def cluster(Xs, labels, **params):
    model = mvsub.AutoClusterer(n_clusters=labels.max() + 1, random_state=0, **params)
    return model.fit_predict(Xs)


def padded(labels, count):
    return np.concatenate([labels, np.zeros(count, dtype=int)])


@pytest.mark.parametrize("spread", [1, 3])
def test_very_unequal_groups(spread):
    Xs, labels = groups([380, 15, 5], spread)
    assert accuracy(labels, cluster(Xs, labels)) >= 0.98
    assert accuracy(labels, cluster(Xs, labels, keep_gaps=False)) < 0.9


@pytest.mark.parametrize("n_views", [1, 2])
def test_a_disc_inside_a_ring_is_found_without_a_warning(n_views):
    rng, labels = np.random.default_rng(0), np.arange(120) % 2
    radii = np.where(labels, rng.normal(3, 0.2, 120), np.sqrt(rng.random(120)))
    points = radii * np.exp(2j * np.pi * rng.random(120))
    with warnings.catch_warnings(action="error"):
        found = cluster(np.hsplit(np.column_stack([points.real, points.imag]), n_views), labels)
    assert accuracy(labels, found) >= 0.96


def test_cells_of_minus_999_are_found_and_do_no_harm(fit):
    Xs, labels = groups([50] * 4)
    wild = [np.random.default_rng(1).random(X.shape) < 0.01 for X in Xs]
    model, found = fit(
        [np.where(cells, -999, X) for X, cells in zip(Xs, wild, strict=True)], labels
    )
    assert accuracy(labels, found) >= 0.98
    for mask, cells in zip(model.distrusted_cells_, wild, strict=True):
        np.testing.assert_array_equal(mask.toarray(), cells)


def test_wild_counts_in_sparse_text_are_found(fit):
    rng, labels = np.random.default_rng(0), np.arange(150) % 3
    X = rng.poisson(np.where(np.arange(300) // 30 == labels[:, None], 0.3, 0.03))
    wild = rng.random(X.shape) < 0.005
    model, found = fit([sparse.csr_array(np.where(wild, 500, X))], labels)
    assert accuracy(labels, found) >= 0.98
    np.testing.assert_array_equal(model.distrusted_cells_[0].toarray(), wild)


def test_a_rare_group_with_extreme_markers_is_no_dirt(fit):
    Xs, labels = groups([100, 106])
    rare = np.flatnonzero(labels == 1)[:6]
    labels[rare] = 2
    for X in Xs:
        X[rare, 0] += 80
    model, found = fit(Xs, labels)
    assert accuracy(labels, found) == 1
    assert not any(mask.nnz for mask in model.distrusted_cells_)
    assert not model.distrusted_samples_[rare].any()


def test_cauchy_noise(fit):
    Xs, labels = groups([60] * 4, spread=3)
    rng = np.random.default_rng(1)
    assert accuracy(labels, fit([X + rng.standard_cauchy(X.shape) for X in Xs], labels)[1]) >= 0.95


def test_counts_whose_depth_varies():
    rng, labels = np.random.default_rng(0), np.arange(300) % 3
    depths = rng.lognormal(size=(300, 1))
    rates = [rng.lognormal(1, size=d) * rng.lognormal(0, 0.16, (3, d)) for d in (300, 200)]
    Xs = [rng.poisson(depths * each[labels]) for each in rates]
    assert accuracy(labels, cluster(Xs, labels)) >= 0.93
    assert accuracy(labels, cluster(Xs, labels, scale_depth=False)) < 0.8


def test_groups_that_differ_only_in_depth_are_kept():
    labels = np.arange(100) % 2
    X = np.random.default_rng(0).poisson(np.where(labels, 50, 10)[:, None], size=(100, 20))
    assert accuracy(labels, cluster([X], labels)) == 1


def test_copies_change_nothing():
    Xs, labels = groups([30] * 3, spread=0.4)
    rows = np.concatenate([np.arange(90), np.repeat([7, 8], 15)])
    model = mvsub.AutoClusterer(n_clusters=3, random_state=0).fit([X[rows] for X in Xs])
    np.testing.assert_array_equal(model.labels_, cluster(Xs, labels)[rows])
    np.testing.assert_array_equal(model.duplicates_, np.arange(120) >= 90)


def test_a_crowd_of_near_copies_is_thinned(fit):
    Xs, labels = groups([40] * 3)
    rng, row = np.random.default_rng(1), np.flatnonzero(labels == 0)[0]
    crowded = [np.vstack([X, rng.normal(X[row], 1e-3, (60, X.shape[1]))]) for X in Xs]
    model, found = fit(crowded, padded(labels, 60))
    assert accuracy(labels, found) >= 0.98
    assert model.duplicates_[120:].sum() >= 55


@pytest.mark.parametrize("size", [3, 100])
def test_samples_of_pure_noise_are_named_and_do_no_harm(fit, size):
    Xs, labels = groups([50] * 4, spread=1.5)
    rng = np.random.default_rng(1)
    noisy = [np.vstack([X, size * rng.normal(size=(6, X.shape[1]))]) for X in Xs]
    model, found = fit(noisy, padded(labels, 6))
    assert accuracy(labels, found) >= 0.99
    assert model.distrusted_samples_[200:].all()
    assert model.distrusted_samples_[:200].sum() <= 2
    assert model.confidence_[200:].max() < 0.5


@pytest.mark.parametrize("is_told", [True, False])
def test_wrong_pairs_are_set_aside(fit, is_told):
    Xs, labels = groups([40] * 8, spread=1.5)
    partners, aligned = np.arange(320), np.arange(320) < 160
    partners[160:] = np.roll(partners[160:], 1)
    model, found = fit([Xs[0], Xs[1][partners]], labels, aligned=aligned if is_told else None)
    assert accuracy(labels, found) >= 0.93
    assert not model.distrusted_pairs_[:, 0].any()
    assert model.distrusted_pairs_[labels[partners] != labels, 1].mean() > 0.85
    assert model.distrusted_pairs_[aligned, 1].mean() < 0.05


def test_two_views_outvote_a_wrong_first_one(fit):
    Xs, labels = groups([30] * 8, spread=1.5, widths=(20, 20, 20))
    partners = np.concatenate([np.arange(180), np.roll(np.arange(180, 240), 1)])
    model, found = fit([Xs[0][partners], *Xs[1:]], labels)
    assert accuracy(labels, found) >= 0.95
    assert model.distrusted_pairs_[labels[partners] != labels, 0].mean() > 0.65
    assert model.distrusted_pairs_[:, 1:].mean() < 0.05


def test_clean_data_is_trusted(fit):
    model, _ = fit(*groups([50] * 4, spread=0.6))
    assert not any(mask.nnz for mask in model.distrusted_cells_)
    assert not model.distrusted_pairs_.any()
    assert not model.duplicates_.any()
    assert model.distrusted_samples_.sum() <= 1


def test_a_pattern_of_missing_views_is_not_taken_for_noise(fit):
    Xs, labels = groups([50] * 4, widths=(5, 60))
    Xs[1][:110] = np.nan
    assert fit(Xs, labels)[0].distrusted_samples_.mean() < 0.1


def test_weak_views_that_agree_do_not_outvote_a_clear_one():
    (strong,), labels = groups([40] * 5, widths=(30,))
    rng = np.random.default_rng(1)
    shared = rng.normal(0.8 * rng.normal(size=(5, 10))[labels])
    weak = [rng.normal(shared @ rng.normal(size=(10, 20))) for _ in range(5)]
    assert accuracy(labels, cluster([*weak, strong], labels)) >= 0.98


def test_labels_pick_the_view_that_holds_the_classes():
    (useful,), labels = groups([60] * 3, widths=(20,))
    others, _ = groups([60] * 3, widths=(30, 20, 30), seed=1)
    model = mvsub.AutoClassifier().fit([*others, useful], few_labels(labels, 6))
    assert np.mean(model.transduction_ == labels) >= 0.95
    assert model.view_weights_.argmax() == 3


def test_equally_many_labels_for_unequal_classes():
    Xs, labels = groups([450, 30, 20], spread=0.6)
    found = mvsub.AutoClassifier().fit(Xs, few_labels(labels, 5)).transduction_
    assert np.mean(found == labels) >= 0.9


@pytest.mark.filterwarnings("ignore::mvsub.DriftWarning")
@pytest.mark.parametrize("n_seen", [2, 3])
def test_a_class_that_the_fit_never_saw_gets_little_confidence(fit, n_seen):
    Xs, labels = groups([80] * (n_seen + 1), spread=1.5)
    is_fitted = (labels < n_seen) & (np.arange(len(labels)) % 4 > 0)
    model, _ = fit([X[is_fitted] for X in Xs], labels[is_fitted])
    new, is_unseen = [X[~is_fitted] for X in Xs], labels[~is_fitted] == n_seen
    confidence = model.predict_confidence(new)
    assert confidence[is_unseen].max() < 0.5
    assert confidence[~is_unseen].mean() > 0.9
    assert model.predict_proba(new)[is_unseen].max(axis=1).mean() < 1 / n_seen + 0.05
