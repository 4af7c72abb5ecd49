import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from made_up_records import cell
from mvsub.records.rescoring import own_scores, rescored

STORED = {"truth": [0, 0, 1, 1, -1], "predictions": [0, 1, 1, 1, 7]}


def errors(truth, predicted):
    return np.sum(truth != predicted)


def test_a_function_is_given_as_itself_by_module_or_by_file(tmp_path):
    (tmp_path / "my scores.py").write_text("def one(truth, predicted):\n    return 1\n")
    given = ["nmi", errors, "sklearn.metrics.cohen_kappa_score", f"{tmp_path}/my scores.py:one"]
    names, functions = own_scores(given)
    assert names == ["nmi", "errors", "cohen_kappa_score", "one"]
    assert functions["cohen_kappa_score"] is cohen_kappa_score
    assert functions["one"](0, 0) == 1


def test_scores_come_from_the_scored_samples_and_leave_stored_ones_alone():
    records = cell("a", [0.123], **STORED) + cell("b", [None]) + cell("old", [0.5])
    with pytest.warns(UserWarning, match="no predictions to give balanced_accuracy"):
        new, failed, old = rescored(records, ["balanced_accuracy", "errors"], {"errors": errors})
    assert (new.scores["accuracy"], new.scores["balanced_accuracy"]) == (0.123, 0.75)
    assert new.scores["errors"] == 1
    assert (failed, old) == tuple(records[1:])


@pytest.mark.parametrize(
    ("metrics", "fields", "message"),
    [
        (["nowhere.score"], STORED, "Cannot load the score nowhere.score"),
        (["math.pi"], STORED, "is no function"),
        ([lambda t, p: 0, lambda t, p: 1], STORED, "Two scores are called"),
        ([lambda t, p: t], STORED, "failed on A, repeat 0.*return one number"),
        ([errors], {}, "kept no predictions"),
        ([errors, "math.prod"], STORED, "already is a score 'prod'"),
    ],
)
def test_a_score_that_cannot_be_computed_is_refused_by_name(metrics, fields, message):
    with pytest.raises(ValueError, match=message):
        rescored(cell("a", [{"prod": 0.5}], **fields), *own_scores(metrics))
