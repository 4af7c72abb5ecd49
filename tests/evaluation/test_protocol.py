from dataclasses import replace

import numpy as np
import pytest

from datasets import paired_data, unpaired_data
from mvsub import ConcatSpectral, PrincipalAxes, ViewImputer, ViewScaler
from mvsub.evaluation.draw import ProtocolError
from mvsub.evaluation.masks import ClassMask, SampleMask
from mvsub.evaluation.noise import PixelNoise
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
