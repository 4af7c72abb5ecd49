import numpy as np
import pytest

from datasets import paired_data, unpaired_data
from mvsub.evaluation.draw import ProtocolError
from mvsub.evaluation.splits import ByView, LabelRatio, NoSplit, PerClassAndView


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_per_class_takes_exactly_so_many_of_each_class_in_each_chosen_view(rng):
    data = unpaired_data(n_views=3)
    train, test = PerClassAndView(per_class=4, views=["V0", "v2"])(data, rng)
    counts = np.zeros((4, 3), int)
    np.add.at(counts, (data.labels[train], data.views[train]), 1)
    assert (counts == [4, 0, 4]).all()
    assert ((train ^ test) == (data.views != 1)).all()


def test_by_view_tests_on_the_other_views(rng):
    data = unpaired_data(n_views=3)
    train, test = ByView(["v1"])(data, rng)
    assert set(data.views[train]) == {1}
    assert set(data.views[test]) == {0, 2}


@pytest.mark.parametrize(("ratio", "expected"), [(0.1, [10, 1]), (0.29, [29, 3]), (0.4, [40, 4])])
def test_label_ratio_rounds_down_in_each_class(rng, ratio, expected):
    data = paired_data(labels=np.repeat([0, 1], [100, 11]))
    train, test = LabelRatio(ratio)(data, rng)
    assert np.bincount(data.labels[train]).tolist() == expected
    assert (train ^ test).all()


def test_unlabelled_samples_neither_train_nor_test(rng):
    data = paired_data(labels=np.repeat([0, 1, -1], 10))
    for split in (LabelRatio(0.5), NoSplit()):
        train, test = split(data, rng)
        assert ((train | test) == (data.labels != -1)).all()


def test_a_rare_class_gets_one_label_and_the_realised_ratio_is_told(rng):
    data = paired_data(labels=np.repeat([0, 1], [30, 7]))
    assert np.bincount(data.labels[LabelRatio(0.1)(data, rng)[0]]).tolist() == [3, 1]
    (caveat,) = LabelRatio(0.1).caveats(data)
    assert caveat.endswith("the realised ratio is 0.108.")
    assert LabelRatio(0.143).caveats(data) == []
    with pytest.raises(ProtocolError, match="nothing to test"):
        LabelRatio(0.1)(paired_data(labels=np.arange(5)), rng)


@pytest.mark.parametrize(
    ("split", "message"),
    [
        (PerClassAndView(per_class=7), "fewer than split.per_class=7"),
        (PerClassAndView(per_class=6), "nothing to test"),
        (PerClassAndView(views=["C05"]), "uses the views C05, but this data set has v0, v1"),
        (ByView(["v0", "v1"]), "no view to test"),
    ],
)
def test_a_split_that_does_not_suit_the_data_says_why(rng, split, message):
    with pytest.raises(ProtocolError, match=message):
        split(unpaired_data(), rng)
