from dataclasses import replace

import numpy as np
import pytest

from datasets import paired_data, unpaired_data
from mvsub import ConcatSpectral, PrincipalAxes, ViewImputer, ViewScaler
from mvsub.evaluation.draw import ProtocolError
from mvsub.evaluation.masks import ClassMask, FoldMask, SampleMask
from mvsub.evaluation.noise import PixelNoise
from mvsub.evaluation.pairing import UnalignedPairing
from mvsub.evaluation.problems import Steps
from mvsub.evaluation.protocol import Protocol
from mvsub.evaluation.splits import LabelRatio, NoSplit, PerClassAndView

RECOGNITION = Protocol(
    task="recognition",
    data=unpaired_data(),
    data_name="x",
    seed=0,
    split=PerClassAndView(3),
    mask=ClassMask(1),
)
CLUSTERING = Protocol(
    task="clustering",
    data=paired_data(),
    data_name="x",
    seed=0,
    split=NoSplit(),
    mask=SampleMask(0.5),
)


def test_a_draw_depends_on_seed_data_set_and_repeat_alone():
    train = RECOGNITION.draw(0).train
    assert (
        replace(RECOGNITION, noise=PixelNoise(), shuffle_labels=True).draw(0).train == train
    ).all()
    others = [
        RECOGNITION.draw(1),
        *(replace(RECOGNITION, **it).draw(0) for it in ({"seed": 1}, {"data_name": "y"})),
    ]
    assert all((draw.train != train).any() for draw in others)


def test_sorted_samples_reach_a_method_shuffled():
    data = paired_data()
    trial = replace(CLUSTERING, data=data.take(np.argsort(data.labels))).trial(0)
    assert np.count_nonzero(np.diff(trial.truth)) > 20


@pytest.mark.parametrize("values", ["uniform", "salt_and_pepper"])
def test_noise_changes_exactly_its_share_of_every_training_and_test_image(values):
    clean = RECOGNITION.trial(0).problem
    noisy = replace(RECOGNITION, noise=PixelNoise(0.25, values)).trial(0).problem
    for before, after in ((clean.X, noisy.X), (clean.queries, noisy.queries)):
        assert ((before != after).sum(axis=1) == 5).all()
        assert (np.abs(after[before != after]) == 1).all() == (values == "salt_and_pepper")


def test_noise_needs_images():
    data = replace(RECOGNITION.data, value_range=None)
    with pytest.raises(ProtocolError, match="needs images"):
        replace(RECOGNITION, data=data, noise=PixelNoise()).trial(0)


def test_preprocessing_is_fitted_on_training_samples_only():
    problem = RECOGNITION.trial(0).problem
    other = replace(problem, queries=problem.queries[::-1] ** 3)
    first, second = (it.prepare(Steps(PrincipalAxes(n_axes=5))) for it in (problem, other))
    np.testing.assert_array_equal(first.X, second.X)


def test_shuffled_labels_reach_the_method_but_not_the_classifier():
    plain, shuffled = (
        replace(RECOGNITION, shuffle_labels=it).trial(0).problem for it in (False, True)
    )
    assert (shuffled.labels == plain.labels).all()
    assert (shuffled.taught_labels != plain.labels).any()


def test_a_semi_supervised_problem_shows_no_test_label():
    trial = replace(CLUSTERING, task="semi_supervised", split=LabelRatio(0.2)).trial(0)
    assert ((trial.problem.labels == -1) == trial.problem.queries).all()
    assert len(trial.truth) == 48


@pytest.mark.parametrize("strategy", ["mean", "regression"])
def test_hidden_values_cannot_influence_a_result(strategy):
    data, hidden = CLUSTERING.data, ~CLUSTERING.draw(0).present
    spoiled = [
        np.where(rows[:, None], 1e6, X) for X, rows in zip(data.views, hidden.T, strict=True)
    ]
    steps = Steps(ViewScaler(), ViewImputer(strategy=strategy))
    first, second = (
        replace(CLUSTERING, data=replace(data, views=views)).trial(0).problem.prepare(steps)
        for views in (data.views, spoiled)
    )
    np.testing.assert_array_equal(np.hstack(first.Xs), np.hstack(second.Xs))
    found = [
        it.solve(ConcatSpectral(n_clusters=3, random_state=0)).predictions for it in (first, second)
    ]
    np.testing.assert_array_equal(*found)


def test_max_samples_keeps_the_classes_in_proportion_and_grows_by_adding():
    data = paired_data(np.repeat([0, 1, 2], [150, 48, 2]))
    small, large = (replace(CLUSTERING, data=data, max_samples=size) for size in (20, 100))
    kept = small.draw(0).order
    assert np.bincount(data.labels[kept]).tolist() == pytest.approx([15, 5, 1], abs=1)
    assert 2 in data.labels[kept]
    assert set(kept) < set(large.draw(0).order)
    assert set(kept) != set(small.draw(1).order)


def test_a_subsample_is_masked_paired_and_scored_as_a_set_of_its_own():
    protocol = replace(CLUSTERING, max_samples=30, pairing=UnalignedPairing(0.4))
    trial, data = protocol.trial(0), protocol.data
    draw, has = trial.draw, trial.problem.present[:, 1]
    assert (trial.missing_rates["samples"], (~trial.problem.aligned).sum()) == (0.5, 12)
    assert set(np.flatnonzero(draw.test)) == set(trial.samples) == set(draw.partners[draw.order, 1])
    shown = data.views[1][draw.partners[trial.samples, 1]]
    np.testing.assert_array_equal(trial.problem.Xs[1][has], shown[has])
    expected = np.where(draw.test, data.labels, -1)
    np.testing.assert_array_equal(trial.in_data_order(trial.truth), expected)


def test_a_subsample_takes_its_rows_of_a_given_mask():
    fold = CLUSTERING.draw(0).present
    trial = replace(CLUSTERING, mask=FoldMask([fold]), max_samples=30).trial(0)
    np.testing.assert_array_equal(trial.problem.present, fold[trial.samples])


def test_a_subsample_for_recognition_keeps_each_class_in_each_view():
    data = unpaired_data(n_classes=5, per_cell=10)
    trial = replace(RECOGNITION, data=data, mask=None, max_samples=40).trial(0)
    assert (len(trial.problem.X), len(trial.truth)) == (30, 10)
    np.testing.assert_array_equal(trial.problem.queries, data.X[trial.queried])


def test_max_samples_beyond_the_data_changes_nothing_and_says_so():
    protocol = replace(CLUSTERING, max_samples=100)
    np.testing.assert_array_equal(protocol.draw(0).present, CLUSTERING.draw(0).present)
    assert "only 60 samples" in protocol.caveats()[0]
    with pytest.raises(ProtocolError, match="Use at least 3"):
        replace(CLUSTERING, max_samples=2).draw(0)
