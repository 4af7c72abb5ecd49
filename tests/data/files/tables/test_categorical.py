import numpy as np
import pytest

from mvsub import load
from mvsub.data.errors import DataError

ROWS = "F,II\nM,none\nF,II\nM,I\n"
LEVELS = ("sex=F", "sex=M", "stage=I", "stage=II", "stage=none")
MARKS = [[1, 0, 0, 1, 0], [0, 1, 0, 0, 1], [1, 0, 0, 1, 0], [0, 1, 1, 0, 0]]
MIXED = "id,age,Sex,stage\np,50,F,2\nq,61,M,1\nr,47,F,2.0\ns,58,M,3\n"


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Sex,stage\n" + ROWS, {}),
        ("Our patients\n\nSex;stage\n" + ROWS.replace(",", ";"), {}),
        ("patient,sex,stage\np,F,II\nq,M,none\nr,F,II\ns,M,I\n", {}),
        ("id,sex,stage,empty,label\np,F,II,,a\nq,M,none,,a\nr,F,II,,b\ns,M,I,,b\n", {}),
        ("id,p,q,r,s\nsex,F,M,F,M\nstage,II,none,II,I\n", {"orientation": "columns"}),
        ("sex,stage\n" + ROWS.replace("M,I", "m,I"), {"lookalikes": "merge"}),
    ],
)
def test_a_table_of_categories_alone(folder, text, keys):
    data = load(folder({"a.csv": text}), categorical="onehot", **keys)
    assert (data.feature_names, data.views[0].tolist()) == ((LEVELS,), MARKS)
    assert data.kinds == ("features",)


def test_without_a_header_the_first_row_is_a_sample(folder):
    assert load(folder({"a.csv": ROWS}), categorical="onehot").views[0].tolist() == MARKS


def test_the_note_and_the_refusal_name_the_key(folder):
    assert "dataset.categorical=onehot" in load(folder({"a.csv": MIXED})).cautions[0]
    with pytest.raises(DataError, match=r"dataset\.categorical=onehot"):
        load(folder({"a.csv": "sex,stage\n" + ROWS}))


def test_listed_columns_may_hold_numbers(folder):
    path = folder({"a.csv": MIXED})
    assert load(path, categorical="onehot").feature_names == (("age", "stage", "sex=F", "sex=M"),)
    data = load(path, categorical=["Stage"])
    assert data.feature_names == (("age", "stage=1", "stage=2", "stage=3"),)
    assert data.views[0][:, 2].tolist() == [1, 0, 1, 0]
    with pytest.raises(DataError, match="categorical=grade names no column"):
        load(path, categorical=["grade"])


def test_remarks_are_no_categories(folder):
    rows = "".join(f"s{i},{'FM'[i % 2]},seen on day {i}\n" for i in range(12))
    data = load(folder({"a.csv": "id,sex,remark\n" + rows}), categorical="onehot")
    assert data.feature_names == (("sex=F", "sex=M"),)
    assert "column remark" in data.cautions[0]


def test_an_empty_cell_is_a_stray_and_spellings_are_not_guessed(folder):
    path = folder({"a.csv": MIXED.replace("58,M", "58,NA")})
    with pytest.raises(DataError, match="bad_cells"):
        load(path, categorical="onehot")
    filled = load(path, categorical="onehot", bad_cells="mean").views[0]
    np.testing.assert_allclose(filled[3, 2:], [2 / 3, 1 / 3])
    with pytest.raises(DataError, match=r"column Sex of a\.csv are spelled almost alike"):
        load(folder({"a.csv": MIXED.replace("58,M", "58,m")}), categorical="onehot")


@pytest.mark.parametrize(
    ("text", "categorical", "n_samples"),
    [
        ("id,age,smokes\np,50,Y\n", ["smokes"], 1),
        ("id,age,smokes\np,50,Y\n", None, 1),
        ("smokes,drinks,runs,swims\nY,N,N,Y\n", ["smokes", "drinks", "runs", "swims"], 1),
        ("smokes,drinks,runs,swims\nY,N,N,Y\nN,N,Y,N\nN,Y,N,N\n", "onehot", 3),
    ],
)
def test_a_yes_is_not_the_heading_of_labels(folder, text, categorical, n_samples):
    data = load(folder({"a.csv": text}), categorical=categorical)
    assert (data.n_samples, data.labels) == (n_samples, None)
