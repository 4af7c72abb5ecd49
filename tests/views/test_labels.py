import numpy as np
import pandas as pd
import pytest

from mvsub.views.labels import read_labels

CONTAINERS = {
    "list": list,
    "array": np.array,
    "objects": lambda y: np.array(y, dtype=object),
    "series": pd.Series,
    "nullable": lambda y: pd.Series(y).convert_dtypes(),
    "categorical": pd.Categorical,
    "column": lambda y: pd.DataFrame({"y": y}),
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("classes", [("cat", "None"), (0, 7)], ids=["text", "numbers"])
def test_every_spelling_of_unlabelled_works_in_every_container(classes, container):
    for mark in (-1, -1.0, None, np.nan, pd.NA, *["", "-1"] * isinstance(classes[0], str)):
        given, known = read_labels(CONTAINERS[container]([mark, *classes, mark]), range(4))
        assert (given.tolist(), known.tolist()) == (list(classes), [False, True, True, False]), mark


def test_a_statistical_package_s_code_is_unlabelled():
    assert read_labels(np.array([1, -999, -2]), range(3))[0].tolist() == [1, -2]


def test_masked_labels_are_unlabelled():
    assert read_labels(np.ma.masked_equal([1, 9, 2], 9), range(3))[0].tolist() == [1, 2]


@pytest.mark.parametrize("y", [[0.5, 1], [np.inf, 1]])
def test_measurements_are_no_classes(y):
    with pytest.raises(ValueError, match="Give classes"):
        read_labels(y, range(2))
