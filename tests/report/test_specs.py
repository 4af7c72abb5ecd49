import pytest

from made_up_records import cell, results_of
from mvsub.report.specs import parse_output


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"name": "a"}, "needs a kind"),
        ({"kind": "pie", "name": "a"}, "no kind 'pie'. Choose from table, bars"),
        ({"kind": "curve", "name": "a"}, "x is missing"),
        ({"kind": "table", "name": "../a"}, "plain file name"),
        ({"kind": "table", "name": "a", "row": "split"}, "no key 'row'"),
        ({"kind": "table", "name": "a", "rows": "datset"}, "'datset' is no key"),
        ({"kind": "table", "name": "a", "metrics": "acc"}, "'acc' is no score"),
        ({"kind": "table", "name": "a", "metrics": "fit_seconds"}, "kind: runtime"),
        ({"kind": "table", "name": "a", "rows": "split", "columns": "split"}, "two axes"),
        ({"kind": "bars", "name": "a", "size": [0, 2]}, "size should be greater"),
        ({"kind": "bars", "name": "a", "formats": "jpg"}, "'png', 'pdf' or 'svg'"),
    ],
)
def test_a_bad_output_is_refused_by_name(spec, words):
    with pytest.raises(ValueError, match=words):
        parse_output(spec)


def test_an_unknown_score_lists_the_valid_ones_once():
    with pytest.raises(ValueError, match="'acc' is no score") as raised:
        results_of(cell("a", [0.5])).table(metrics=["acc", "mni"])
    assert str(raised.value).count(" accuracy,") == 1
