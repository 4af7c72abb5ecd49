from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from datasets import paired_data
from mvsub import (
    DuplicateNoise,
    GaussianNoise,
    LabelRatio,
    NoSplit,
    OutlierNoise,
    RandomSampleNoise,
    SampleMask,
    UnalignedPairing,
)
from mvsub.evaluation.protocol import ADDED, Protocol
from mvsub.numerics.arrays import dense
from synthetic import links

DATA = paired_data(per_class=100, widths=(40, 10))
WORDS = np.random.default_rng(0).poisson(0.1, (300, 50)).astype(float)
CLEAN = Protocol(task="clustering", data=DATA, data_name="x", seed=0, split=NoSplit())
each_noise = pytest.mark.parametrize(
    "noise",
    [GaussianNoise(), OutlierNoise(), DuplicateNoise(), RandomSampleNoise()],
    ids=lambda noise: type(noise).__name__,
)


def corrupted(noise, data=DATA):
    return noise(data, np.random.default_rng(0))


def of_all_kinds(form):
    views = [form(X) for X in (DATA.views[0], WORDS, links(DATA.labels))]
    return replace(paired_data(DATA.labels), views=views, kinds=("features", "counts", "graph"))


def test_gaussian_noise_has_its_size_in_an_exact_count_of_each_views_rows():
    noisy = corrupted(GaussianNoise(rate=0.3, scale=2))
    changes = [(X - clean) / clean.std(axis=0) for X, clean in zip(noisy, DATA.views, strict=True)]
    hit = [change.any(axis=1) for change in changes]
    assert [rows.sum() for rows in hit] == [90, 90]
    assert (hit[0] != hit[1]).any()
    assert changes[0][hit[0]].std() == pytest.approx(2, rel=0.05)


def test_outliers_are_an_exact_count_of_cells_at_their_distance_on_both_sides():
    X, clean = corrupted(OutlierNoise(rate=0.01, scale=200))[0], DATA.views[0]
    scores = ((X - clean.mean(axis=0)) / clean.std(axis=0))[clean != X]
    np.testing.assert_allclose(np.abs(scores), np.full(120, 200))
    assert set(np.sign(scores)) == {-1, 1}


def test_duplicates_are_copies_of_two_whole_samples():
    X = np.hstack(corrupted(DuplicateNoise(rate=0.1)))
    np.testing.assert_array_equal(X[:300], np.hstack(DATA.views))
    copied, counts = np.unique(X[300:], axis=0, return_counts=True)
    assert counts.tolist() == [15, 15]
    assert all((X[:300] == row).all(axis=1).any() for row in copied)


def test_random_samples_have_each_features_mean_and_no_correlation():
    clean = DATA.views[0]
    added = corrupted(RandomSampleNoise(rate=5, scale=3))[0][300:]
    scores = (added - clean.mean(axis=0)) / (3 * clean.std(axis=0))
    np.testing.assert_allclose(scores.T @ scores / 1500, np.eye(40), atol=0.15)


@each_noise
def test_only_the_named_views_are_corrupted(noise):
    first, second = corrupted(replace(noise, views="v1"))
    np.testing.assert_array_equal(first[:300], DATA.views[0])
    assert not np.array_equal(second, DATA.views[1])
    assert np.isin(first, DATA.views[0]).all()
    assert len(np.unique(first[300:], axis=0)) >= 0.7 * len(first[300:])


@each_noise
def test_sparse_views_get_the_same_noise_and_counts_and_graphs_stay_so(noise):
    noisy = corrupted(noise, of_all_kinds(sparse.csr_array))
    for X, expected in zip(noisy, corrupted(noise, of_all_kinds(np.array)), strict=True):
        assert isinstance(X, sparse.csr_array)
        np.testing.assert_allclose(X.toarray(), expected, rtol=1e-9)
    assert noisy[2].shape[0] == noisy[2].shape[1]
    assert all(X.min() == 0 and not (X.data % 1).any() for X in noisy[1:])
    assert not np.array_equal(noisy[1].toarray(), WORDS)


@each_noise
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_noise_moves_no_other_draw_and_brings_no_hidden_view_back(noise, form):
    plain = replace(
        CLEAN, data=of_all_kinds(form), mask=SampleMask(0.9), pairing=UnalignedPairing(0.3)
    )
    before, trial = plain.trial(0), replace(plain, noise=noise).trial(0)
    own, problem = trial.samples != ADDED, trial.problem
    np.testing.assert_array_equal(trial.samples[own], before.samples)
    np.testing.assert_array_equal(problem.present[own], before.problem.present)
    np.testing.assert_array_equal(problem.aligned[own], before.problem.aligned)
    assert problem.present.any(axis=1).all()
    for X, has in zip(map(dense, problem.Xs), problem.present.T, strict=True):
        assert np.isfinite(X[has]).all()
        assert not np.nan_to_num(X[~has]).any()


def test_added_rows_are_mixed_in_and_have_no_part_in_a_score():
    trial = replace(CLEAN, noise=DuplicateNoise(0.5)).trial(0)
    added = trial.samples == ADDED
    assert 50 < added[:225].sum() < 100
    assert trial.problem.queries.all()
    predictions = np.where(added, 7, DATA.labels[trial.samples])
    assert trial.score(predictions)["accuracy"] == 1
    np.testing.assert_array_equal(trial.in_data_order(predictions), DATA.labels)


def test_added_rows_bring_no_label_to_a_classifier():
    protocol = replace(CLEAN, task="semi_supervised", split=LabelRatio(0.5), noise=DuplicateNoise())
    trial = protocol.trial(0)
    added = trial.samples == ADDED
    assert set(trial.problem.labels[added]) == {-1}
    assert (len(trial.truth), trial.problem.queries[added].any()) == (150, False)


@pytest.mark.parametrize(
    ("noise", "rates"),
    [
        (GaussianNoise(0.2, views="v1"), (0.1, 0.04, 0)),
        (DuplicateNoise(0.1), (0, 0, 0.1)),
        (OutlierNoise(0), (0, 0, 0)),
    ],
)
def test_the_realised_rates_are_measured(noise, rates):
    expected = dict(zip(("noisy_rows", "noisy_cells", "added_samples"), rates, strict=True))
    assert replace(CLEAN, noise=noise).trial(0).corruption_rates == pytest.approx(expected)
