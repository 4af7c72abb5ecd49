import numpy as np
import pandas as pd
import pytest

from mvsub import IMSL, PrincipalAxes, ShrinkageLDA, UnitLength
from synthetic import unpaired

X, LABELS, VIEWS = unpaired()
IDS = [f"s{row}" for row in range(len(X))]
FRAME = pd.DataFrame(X, IDS).add_prefix("f")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_labels_and_views_are_matched_by_index_and_unlabelled_samples_left_out():
    y, views = pd.Series(LABELS, IDS).mask(np.arange(len(X)) < 4), pd.Series(VIEWS, IDS)
    found = IMSL(max_iter=2, random_state=0).fit(FRAME, y[:1:-1], views=views[::-1])
    expected = IMSL(max_iter=2, random_state=0).fit(X[4:], LABELS[4:], views=VIEWS[4:])
    np.testing.assert_allclose(found.components_, expected.components_, atol=1e-8)
    assert found.score(FRAME, y[::-1]) == expected.score(X[4:], LABELS[4:])


def test_minus_one_is_a_class():
    assert ShrinkageLDA().fit(X, LABELS - 1).classes_.tolist() == [-1, 0, 1, 2]


@pytest.mark.parametrize("cls", [ShrinkageLDA, PrincipalAxes, UnitLength])
@pytest.mark.parametrize("frame", [FRAME, pd.DataFrame(X)], ids=["named", "numbered"])
def test_columns_are_matched_by_name(cls, frame):
    model = cls().fit(frame, LABELS)
    np.testing.assert_allclose(
        model.transform(frame.iloc[:, ::-1]), model.transform(frame), 0, 1e-9
    )
    with pytest.raises(ValueError, match="lacks here"):
        model.transform(frame.iloc[:, 1:])


def test_a_step_that_drops_the_ids_refuses_labels_in_another_order():
    with pytest.raises(ValueError, match=r"y\.reindex"):
        UnitLength().fit(FRAME, pd.Series(LABELS, IDS)[::-1])
