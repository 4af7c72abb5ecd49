import numpy as np
import pytest

from datasets import paired_data, unpaired_data
from mvsub.evaluation.draw import ProtocolError
from mvsub.evaluation.masks import CellMask, ClassMask, FoldMask, PerViewMask, SampleMask
from mvsub.evaluation.protocol import Protocol
from mvsub.evaluation.splits import NoSplit, PerClassAndView


def trial_with(data, mask, repeat=0):
    protocol = Protocol(
        task="clustering", data=data, data_name="x", seed=0, split=NoSplit(), mask=mask
    )
    return protocol.trial(repeat)


def masked(data, mask, repeat=0):
    return trial_with(data, mask, repeat).draw


@pytest.mark.parametrize(
    ("n_classes", "count", "dropped"), [(6, 2, 2), (10, None, 2), (68, None, 10)]
)
def test_classes_leave_each_training_view_and_stay_in_the_test_set(n_classes, count, dropped):
    data = unpaired_data(n_classes=n_classes, per_cell=3)
    split, mask = PerClassAndView(per_class=2), ClassMask(count)
    trial = Protocol(
        task="recognition", data=data, data_name="x", seed=0, split=split, mask=mask
    ).trial(0)
    draw = trial.draw
    for view in range(2):
        assert len(set(data.labels[draw.train & (data.views == view)])) == n_classes - dropped
    assert draw.test.sum() == 2 * n_classes
    assert trial.missing_rates["cells"] == pytest.approx(dropped / n_classes)


@pytest.mark.parametrize(("rate", "count"), [(0, 0), (0.125, 8), (0.3, 18), (1, 60)])
def test_samples_mask_has_an_exact_count_and_leaves_everyone_a_view(rate, count):
    data = paired_data()
    trial = trial_with(data, SampleMask(rate))
    lost = (~trial.draw.present).sum(axis=1)
    assert np.count_nonzero(lost) == count
    assert set(lost[lost > 0]) == ({1, 2} if count else set())
    assert trial.missing_rates == pytest.approx({"samples": count / 60, "cells": lost.sum() / 180})


@pytest.mark.parametrize("repeat", range(5))
@pytest.mark.parametrize(("rate", "count"), [(0.3, 18), (0.666, 40)])
def test_cells_mask_has_an_exact_count_in_each_view_up_to_the_limit(rate, count, repeat):
    present = masked(paired_data(), CellMask(rate), repeat).present
    assert (~present).sum(axis=0).tolist() == [count] * 3
    assert present.any(axis=1).all()


def test_cells_mask_names_its_limit():
    with pytest.raises(ProtocolError, match=r"at most 0\.666"):
        masked(paired_data(), CellMask(0.7))


def test_a_rate_on_incomplete_data_is_refused():
    data = paired_data()
    data = data.hide(masked(data, SampleMask(0.1)).present)
    with pytest.raises(ProtocolError, match="already has missing views"):
        masked(data, CellMask(0.1))


def test_fold_mask_gives_one_fold_per_repeat():
    data = paired_data()
    folds = [masked(data, SampleMask(0.5), repeat).present for repeat in range(2)]
    assert (masked(data, FoldMask(folds), 1).present == folds[1]).all()
    with pytest.raises(ProtocolError, match="repeats=2 or fewer"):
        masked(data, FoldMask(folds), 2)


def test_a_mask_can_be_drawn_without_a_run():
    present = SampleMask(0.25).present(40, 3, random_state=0)
    assert (~present.all(axis=1)).sum() == 10
    assert (present == SampleMask(0.25).present(40, 3, random_state=0)).all()
    assert (~CellMask(0.25).present(40, 3)).sum(axis=0).tolist() == [10] * 3
    with pytest.raises(ProtocolError, match="from 0 to 1"):
        SampleMask(30).present(40, 3)


@pytest.mark.parametrize(
    ("rates", "lost"),
    [
        ([0, 0.1, 0.9], [0, 6, 54]),
        ({"V2": 0.5, 1: 0.2}, [12, 0, 30]),
        ([0.9, 0.6, 0.5], [54, 36, 30]),
    ],
)
def test_each_view_loses_its_own_share_up_to_the_limit(rates, lost):
    present = masked(paired_data(), PerViewMask(rates)).present
    assert (~present).sum(axis=0).tolist() == lost
    assert present.any(axis=1).all()


@pytest.mark.parametrize(
    ("rates", "message"),
    [
        ([0.1, 0.2], "views are v0, v1, v2. List a rate for each of the 3"),
        (0.3, r"as in mask\.rates\.v2=0\.5"),
        ([0, 0, "half"], "below 1"),
        ({"sound": 0.1}, "no view 'sound'"),
        ([0, 0, 1], "below 1"),
        ([0.9, 0.9, 0.5], "add up to 2.3; lower that to at most 2"),
    ],
)
def test_rates_that_do_not_fit_the_views_are_refused(rates, message):
    with pytest.raises(ProtocolError, match=message):
        masked(paired_data(), PerViewMask(rates))
