import numpy as np
import pandas as pd
import pytest

import mvsub
from mvsub import MultiView, ViewImputer

PATIENTS = pd.DataFrame(
    {"sex": list("FMFF"), "age": [50, 61, 47, 58], "stage": pd.Categorical([2, 1, 2, 3])},
    index=list("pqrs"),
)
GENES = pd.DataFrame(np.arange(8.0).reshape(4, 2), index=list("pqrs"))


@pytest.fixture
def step(tmp_path):
    Xs = MultiView({"genes": GENES, "clinic": PATIENTS}, categorical="onehot", bad_cells="mean")
    mvsub.save_model(ViewImputer().fit(Xs), tmp_path / "m")
    return mvsub.load_model(tmp_path / "m")


def test_text_and_categories_become_indicators():
    data = mvsub.paired_data([PATIENTS], categorical="onehot")
    assert data.views[0][:2].tolist() == [[50, 1, 0, 0, 1, 0], [61, 0, 1, 1, 0, 0]]
    assert mvsub.paired_data([PATIENTS], categorical=["sex"]).views[0][0].tolist() == [50, 2, 1, 0]


def test_new_samples_get_the_levels_of_the_fit(step):
    new = pd.DataFrame({"stage": [3, np.nan], "sex": ["m", None], "age": [40, 41]})
    expected = [[40, 0, 1, 0, 0, 1], [41, 0.75, 0.25, 0.25, 0.5, 0.25]]
    assert step.transform({"clinic": new})[1].tolist() == expected
    for row in (0, 1):
        assert step.transform([None, new.iloc[[row]]])[1].tolist() == [expected[row]]


def test_a_new_level_is_none_of_the_old(step):
    with pytest.warns(UserWarning, match="never saw 'X'.*column sex"):
        found = step.transform({"clinic": PATIENTS[:1].assign(sex="X")})
    assert found[1].tolist() == [[50, 0, 0, 0, 1, 0]]


def test_refusals_name_the_cure(step):
    with pytest.raises(ValueError, match=r"column 'sex'.*categorical='onehot'"):
        mvsub.AutoClusterer(n_clusters=2).fit([PATIENTS])
    with pytest.raises(ValueError, match="OneHotEncoder"):
        mvsub.UnitLength().fit(PATIENTS)
    with pytest.raises(ValueError, match="categorical names 'grade'"):
        MultiView([PATIENTS], categorical=["sex", "grade"])
    with pytest.raises(ValueError, match="make it the index"):
        MultiView([pd.DataFrame({"id": list("abcdefghijkl")})], categorical="onehot")
    with pytest.raises(ValueError, match="lacks here: sex=F"):
        step.transform({"clinic": PATIENTS.drop(columns="sex")})
