"""What is no measurement, in a file and in Python: rows of zeros, marks, and copies of labels."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import mvsub
from mvsub import GMC, MVAR, DataError, MultiView, ViewImputer
from synthetic import links, paired

(A, B), LABELS = paired(widths=(6, 5), noise=1.0)
RNG = np.random.default_rng(0)
WORDS = RNG.poisson(0.1, (60, 300)).astype(float)
ROWS = np.arange(60)
NAMES = np.array(["basal", "her2", "luminal"], dtype=object)


@pytest.fixture(params=["file", "python"])
def read(request, tmp_path):
    def from_file(Xs, y=None, **keys):
        labels = {} if y is None else {"y": np.array(list(y))}
        np.savez(tmp_path / "a.npz", **{f"X{v + 1}": X for v, X in enumerate(Xs)}, **labels)
        return mvsub.load(tmp_path / "a.npz", **keys)

    return from_file if request.param == "file" else mvsub.paired_data


def zeroed(X, rows):
    return np.where(rows[:, None], 0, X)


@pytest.mark.parametrize(
    ("X", "rows"),
    [
        (B, ROWS % 2 == 0),
        (B, ROWS == 7),
        (WORDS, ROWS % 3 == 0),
        (WORDS * (ROWS % 10 != 1)[:, None] + np.eye(60, 300), ROWS % 2 == 0),
        (B[:, :2], ROWS % 3 == 0),
        (np.exp(B + ROWS[:, None] / 6), ROWS % 3 == 0),
    ],
    ids=["half", "one", "text", "short texts", "two columns", "skewed"],
)
def test_implausible_rows_of_zeros_are_missing_views(read, X, rows):
    data = read([A, zeroed(X, rows)])
    assert_array_equal(data.present[:, 1], ~rows)
    assert "read as a missing view" in data.cautions[0]
    assert read([A, zeroed(X, rows)], zero_rows="keep").present.all()


@pytest.mark.parametrize(
    "Xs",
    [
        [A, zeroed(WORDS, ROWS == 7)],
        [zeroed(WORDS, ROWS == 7), zeroed(WORDS[:, ::-1], ROWS == 7)],
        [A, RNG.integers(2, size=(60, 3))],
        [A, RNG.random((60, 12)) < 0.1],
        [A, zeroed(B[:, :1], ROWS < 30)],
        [A, np.diag(ROWS[1:] % 3 == 0, 1) + np.diag(ROWS[1:] % 3 == 0, -1)],
        [A, np.rint(abs(B) * (ROWS[:, None] / 12) ** 3)],
        [A, zeroed(np.ones((60, 6)) - np.eye(60, 6), ROWS < 20)],
        [zeroed(B, ROWS == 7)],
    ],
    ids=[
        "empty text",
        "in both",
        "narrow",
        "rare",
        "one column",
        "isolated nodes",
        "dark",
        "mostly yes",
        "one view",
    ],
)
def test_plausible_rows_of_zeros_are_data(read, Xs):
    assert read([np.asarray(X, dtype=float) for X in Xs]).present.all()


@pytest.mark.parametrize("stored", [np.array, sparse.csr_array])
def test_an_estimator_reads_rows_of_zeros_as_it_reads_rows_of_nan(stored):
    rows = ROWS % 3 == 0
    with pytest.warns(UserWarning, match="read as a missing view"):
        step = ViewImputer().fit([A, stored(zeroed(B, rows))])
    alone = step.transform([A[:1], np.zeros((1, 5))])[1]
    assert_allclose(sparse.csr_array(alone).toarray()[0], B[~rows].mean(axis=0))
    GMC(n_clusters=3).fit([A, zeroed(B, rows)], present=np.ones((60, 2)))


def test_a_stray_row_of_zeros_is_data_for_a_method_that_takes_no_gaps():
    assert len(GMC(n_clusters=3).fit([A, zeroed(B, ROWS == 7)]).labels_) == 60
    with (
        pytest.warns(UserWarning, match="missing view"),
        pytest.raises(ValueError, match="zero_rows='keep'"),
    ):
        GMC(n_clusters=3).fit([A, zeroed(B, ROWS < 20)])


@pytest.mark.parametrize(
    "mark", ["NA", "N/A", "nan", "?", "unknown", "Unlabeled", "-1", "[Unknown]", "no_label", "-999"]
)
def test_a_mark_beside_named_classes_is_unlabelled(read, mark):
    y = np.where(ROWS % 5 == 0, NAMES[LABELS], mark)
    expected = np.where(ROWS % 5 == 0, LABELS, -1)
    assert_array_equal(read([A, B], y).labels, expected)
    assert MVAR().fit([A, B], y).classes_.tolist() == NAMES.tolist()
    if mark != "nan":
        assert mark in read([A, B], y, unlabelled=False).class_names


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["EU", "NA", "AS"], {"EU", "NA", "AS"}),
        (["CD", "NA", "UC"], {"CD", "UC"}),
        (["K", "Na", "Na+"], {"K", "Na", "Na+"}),
        ([-99, 0, 1], {"0", "1"}),
        (["+", "-", "?"], {"+", "-"}),
        (["None", "mild", "severe"], {"None", "mild", "severe"}),
        ([-1, 1, 1], {"-1", "1"}),
        ([-2, -1, 1], {"-2", "-1", "1"}),
        ([-1, 1, 2], {"1", "2"}),
    ],
)
def test_the_other_labels_tell_a_mark_from_a_class(read, labels, classes):
    assert set(read([A, B], np.array(labels)[LABELS]).class_names) == classes


def test_minus_one_is_explained_where_it_may_be_a_class(tmp_path):
    with pytest.raises(ValueError, match="-1 means unlabelled"):
        MVAR().fit([A, B], np.where(LABELS > 0, 1, -1))
    np.savez(tmp_path / "a.npz", X1=A, X2=B, y=LABELS - 1)
    with pytest.raises(DataError, match="unlabelled=false if it is a class"):
        mvsub.load(tmp_path / "a.npz")
    np.savez(tmp_path / "a.npz", X1=A, X2=B, y=np.where(ROWS % 2, LABELS - 1, np.nan))
    assert mvsub.load(tmp_path / "a.npz").class_names == ("-1", "0", "1")


COPIES = {
    "code": np.array([7.5, 2, 3])[LABELS, None],
    "one-hot": np.eye(3)[LABELS],
    "dummies": np.eye(3)[LABELS, 1:],
}


@pytest.mark.parametrize("copy", COPIES)
def test_columns_that_recode_the_labels_are_left_out(read, copy):
    Xs, y = [np.hstack([COPIES[copy], A]), B], np.where(ROWS % 2, LABELS + 1, np.nan)
    assert_array_equal(read(Xs, y).views[0], A)
    assert_array_equal(read(Xs, y, label_copies="keep").views[0], Xs[0])


@pytest.mark.parametrize("labelled", [ROWS >= 0, ROWS % 4 > 0], ids=["all", "some"])
def test_a_copy_may_have_gaps(read, labelled):
    code = np.where(ROWS % 4, LABELS, np.nan)
    assert_array_equal(read([np.c_[A, code], B], np.where(labelled, LABELS, np.nan)).views[0], A)


def test_a_copy_among_measurements_is_found_from_few_labels(read):
    y = np.where(ROWS % 5, np.nan, LABELS)
    assert_array_equal(read([np.c_[A, LABELS], B], y).views[0], A)


@pytest.mark.parametrize("copy", [np.eye(3), np.eye(5), 2 * np.eye(3) - 1], ids=["0/1", "5", "±1"])
def test_a_one_hot_view_is_left_out(read, copy):
    data = read([A, copy[LABELS], B], LABELS)
    assert data.view_names == ("X1", "X3")
    assert "'X2' only recodes the labels" in data.cautions[0]


@pytest.mark.parametrize("names", [("X1", "X2"), ("colour", "shape")])
def test_one_hot_labels_under_another_name_are_no_view_of_a_file(tmp_path, names):
    views = dict(zip(names, (A, B), strict=True))
    np.savez(tmp_path / "a.npz", **views, labels_all=COPIES["one-hot"], y=LABELS)
    assert mvsub.load(tmp_path / "a.npz").view_names == names


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (np.c_[B, LABELS == 0], LABELS),
        (np.c_[B, np.where(ROWS == 0, LABELS + 1, LABELS)], LABELS),
        (WORDS > 0, np.where(ROWS < 5, ROWS % 2 + 1, np.nan)),
        (links(LABELS), LABELS),
    ],
    ids=["one class's marker", "one exception", "few labels", "graph"],
)
def test_informative_columns_stay(read, X, y):
    assert read([A, X.astype(float)], y).views[1].shape == X.shape


@pytest.mark.parametrize("container", [np.asarray, lambda X: pd.DataFrame(X).add_prefix("f")])
def test_a_classifier_learns_nothing_from_a_copy_of_its_labels(container):
    Xs = [container(np.c_[A, LABELS]), B]
    with pytest.warns(UserWarning, match="only recodes the labels"):
        model = MVAR().fit(Xs, LABELS)
    with pytest.warns(UserWarning, match="does not use these columns"):
        assert_array_equal(model.predict(Xs), MVAR().fit([A, B], LABELS).predict([A, B]))
    assert MVAR().fit(MultiView(Xs, label_copies="keep"), LABELS).schema_.widths == [7, 5]
