from dataclasses import replace

import numpy as np
import pytest

from datasets import paired_data, unpaired_data
from mvsub import ConcatSpectral, GridSearch, UnalignedPairing
from mvsub.evaluation.draw import ProtocolError
from mvsub.evaluation.problems import Steps
from mvsub.evaluation.protocol import Protocol
from mvsub.evaluation.splits import LabelRatio, NoSplit
from mvsub.runner.repeat import Repeat
from mvsub.runner.tuning import validation_folds

NONE = {"name": "none"}
CASES = {
    "recognition": (
        unpaired_data(per_cell=12, noise=1.0),
        "mvsub.LPP",
        {},
        {"n_components": [1, 8]},
    ),
    "semi_supervised": (paired_data(noise=1.0), "mvsub.ConcatLP", {}, {"n_neighbors": [55, 5]}),
    "clustering": (paired_data(), "mvsub.ConcatSpectral", {}, {"n_clusters": [6, 3]}),
}


def tuned(task, *, shuffle_test_labels=False, grid=None):
    data, target, params, own_grid = CASES[task]
    split = NoSplit() if task == "clustering" else LabelRatio(0.5)
    repeat = Repeat(Protocol(task=task, data=data, data_name="x", seed=0, split=split), 0)
    if shuffle_test_labels:
        truth = np.random.default_rng(0).permutation(repeat.trial.truth)
        repeat.trial = replace(repeat.trial, truth=truth)
    search = {
        "_target_": "mvsub.GridSearch",
        "grid": grid or own_grid,
        "oracle": True,
    }
    config = {
        "method": {"name": "m", "_target_": target} | params,
        "tune": {"name": "grid"} | search,
    }
    return repeat.measure(config | {"preprocess": NONE, "impute": NONE, "view": None})


@pytest.mark.parametrize("task", CASES)
def test_the_better_point_is_chosen_and_shuffled_test_labels_change_no_choice(task):
    honest, shuffled = tuned(task), tuned(task, shuffle_test_labels=True)
    assert honest["tuning"].chosen == {key: values[1] for key, values in CASES[task][3].items()}
    assert honest["scores"] == honest["tuning"].candidates[1].test_scores
    assert shuffled["scores"]["accuracy"] < honest["scores"]["accuracy"]
    assert shuffled["tuning"].chosen == honest["tuning"].chosen
    criteria = [[it.criterion for it in run["tuning"].candidates] for run in (honest, shuffled)]
    assert criteria[0] == criteria[1]


def test_a_point_that_cannot_be_fitted_is_recorded_and_passed_over():
    tuning = tuned("clustering", grid={"n_clusters": [1000, 3]})["tuning"]
    assert tuning.candidates[0].criterion is None
    assert tuning.chosen == {"n_clusters": 3}


@pytest.mark.parametrize("n_folds", [2, 3, 20])
def test_folds_hold_out_each_label_once_and_never_a_whole_class(n_folds):
    labels = np.repeat([-1, 0, 1, 2], [5, 1, 2, 7])
    folds = validation_folds(labels, n_folds, np.random.default_rng(0))
    assert (np.sum(folds, axis=0) == (labels > 0)).all()
    assert all(set(labels[~held]) == {-1, 0, 1, 2} for held in folds)


def test_one_label_per_class_cannot_validate():
    with pytest.raises(ProtocolError, match="cannot validate with one label per class"):
        validation_folds(np.array([0, 1, 2, -1]), 3, np.random.default_rng(0))


def test_the_silhouette_leaves_out_views_that_are_not_aligned():
    protocol = Protocol(
        task="clustering",
        data=paired_data(noise=0.01),
        data_name="x",
        seed=0,
        split=NoSplit(),
        pairing=UnalignedPairing(0.5),
    )
    search, problem = GridSearch({"n_clusters": [3]}), protocol.trial(0).problem
    tuning = search.search(ConcatSpectral(), problem, Steps(realign=True), np.random.default_rng(0))
    assert tuning.candidates[0].criterion > 0.99
