import numpy as np
import pandas as pd
import pytest

from mvsub import classification_scores, clustering_scores

TRUTH, FOUND = [0, 1, 1, 0], [0, 1, 1, 1]
IDS = list("abcd")


@pytest.mark.parametrize("scores", [classification_scores, clustering_scores])
@pytest.mark.parametrize(
    ("truth", "found"),
    [
        (TRUTH, FOUND),
        (np.c_[TRUTH], np.array(FOUND, float)),
        (pd.Series(TRUTH, IDS).iloc[[1, 0, 3, 2]], pd.Series(FOUND, IDS)),
        ([-1, *TRUTH, None], [0, *FOUND, -1]),
        (["x", "y", "y", "x", np.nan], list("xyyyx")),
        ([-1, 1, 1, -1], [-1, 1, 1, 1]),
    ],
)
def test_every_form_of_labels_scores_alike(scores, truth, found):
    assert scores(truth, found)["accuracy"] == 0.75


@pytest.mark.parametrize(
    ("truth", "found", "message"),
    [
        (TRUTH, FOUND[1:], "one label for each"),
        (TRUTH, [0, None, 1, 1], "no prediction"),
        (TRUTH, list("0111"), "text"),
        ([None] * 4, FOUND, "nothing to score"),
    ],
)
def test_labels_that_cannot_be_compared_are_refused(truth, found, message):
    with pytest.raises(ValueError, match=message):
        classification_scores(truth, found)
