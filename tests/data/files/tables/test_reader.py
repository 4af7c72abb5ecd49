"""A folder with a table per view."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

NAN = np.nan
A = "id,p,q\ns1,1,2\ns2,3,4\ns3,5,7\n"
B = "ID,r\ns3,30\ns1,10\n"
PLAIN = {"a.csv": "p,q\n1,2\n3,4\n5,7\n", "b.tsv": "10\t1\n20\t1\n30\t1\n"}


def names(data):
    return [data.class_names[code] if code >= 0 else "" for code in data.labels]


def test_rows_are_matched_by_id(folder):
    labels = "id,label\ns3,dog\ns9,cow\ns1,cat\n"
    litter = {"README.txt": "About", "._a.csv": "\0", "~$a.csv": ""}
    data = load(folder({"v10.csv": B, "v2.csv": A, "Labels.csv": labels} | litter))
    assert (data.view_names, data.ids) == (("v2", "v10"), ("s1", "s2", "s3"))
    assert_array_equal(data.views[1], [[10], [NAN], [30]])
    assert data.present.tolist() == [[True, True], [True, False], [True, True]]
    assert names(data) == ["cat", "", "dog"]
    assert data.feature_names == (("p", "q"), ("r",))
    assert data.select_views(["v10"]).feature_names == (("r",),)


@pytest.mark.parametrize("name", ["patient", "Sample ID", "subject_id", ""])
def test_numeric_ids_under_other_names(folder, name):
    files = {"a.csv": A, "b.csv": B.replace("ID", "id"), "y.csv": "id,sort\ns2,x\ns1,z\ns3,z\n"}
    files = {file: text.replace("\ns", "\n").replace("id", name) for file, text in files.items()}
    data = load(folder(files))
    assert_array_equal(np.hstack(data.views), [[1, 2, 10], [3, 4, NAN], [5, 7, 30]])
    assert names(data) == ["z", "x", "z"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("label\ncat\ndog\ncat\n\n", ["cat", "dog", "cat"]),
        ("cat\ndog\ncat", ["cat", "dog", "cat"]),
        ("Species\ncat\ndog\ncat\n", ["cat", "dog", "cat"]),
        ("Our study, May\n\nlabel\ncat\n\ndog\ncat\n", ["cat", "dog", "cat"]),
        ("target\nother\ntarget\n", ["target", "other", "target"]),
        ("New York\nSan Jose\nNew York\n", ["New York", "San Jose", "New York"]),
        ("label\ncat\n\ndog\n", ["cat", "", "dog"]),
        ('label\n""\ncat\n""\n', ["", "cat", ""]),
        ("\ncat\n\n", ["", "cat", ""]),
        ("1.000e+00\nnan\n-1.000e+00\n", ["1", "", "-1"]),
        ("Type 2\nType 1\nType 2\n", ["Type 2", "Type 1", "Type 2"]),
        ('"x"\n"1" "a b"\n"2" NA\n"3" "c"\n', ["a b", "", "c"]),
        ("id label\n3 dog\n1 cat\n2 cat\n", ["cat", "cat", "dog"]),
        ("2,1,2\n", ["2", "1", "2"]),
        ("cat,dog\n1,0\n0,1\n0,0\n", ["cat", "dog", ""]),
        ("3,dog\n1,cat\n", ["cat", "", "dog"]),
    ],
)
def test_files_of_labels_without_the_views_ids(folder, text, expected):
    assert names(load(folder(PLAIN | {"labels.txt": text}))) == expected


@pytest.mark.parametrize("index", [False, True])
def test_what_pandas_saves_by_default(tmp_path, index):
    X = np.random.default_rng(0).normal(size=(6, 3))
    pd.DataFrame(X).to_csv(tmp_path / "a.csv", index=index)
    pd.DataFrame(X[:, :1]).to_csv(tmp_path / "b.csv", index=index)
    pd.Series([1, 0, 0, 1, 2, 2]).to_csv(tmp_path / "labels.csv", index=index)
    data = load(tmp_path)
    assert_array_equal(np.hstack(data.views), X[:, [0, 1, 2, 0]])
    assert data.labels.tolist() == [1, 0, 0, 1, 2, 2]


def test_labels_inside_the_views_or_in_a_named_file(folder):
    path = folder({"a.csv": "id,class,p\ns1,x,1\ns2,,2\n", "b.csv": "id,r,label\ns2,5,z\ns1,6,x\n"})
    assert names(load(path)) == ["x", "z"]
    folder({"meta.csv": "id,sex,site\ns2,f,A\ns1,m,B\n"})
    data = load(path, labels="meta.csv", label_name="site")
    assert (names(data), [X.shape[1] for X in data.views]) == (["B", "A"], [1, 1])
    assert load(path, views=["b.csv", "a"], labels=False).view_names == ("b", "a")


def test_empty_rows_are_missing_views_only_if_the_counts_say_so(folder):
    path = folder(PLAIN | {"b.tsv": "r\ts\n10\t1\n\t\n30\t1\n"})
    assert load(path).present[:, 1].tolist() == [True, False, True]
    folder({"a.csv": "p,q\n,\n3,4\n5,7\n"})
    with pytest.raises(DataError, match=r"dataset\.empty_rows"):
        load(path)
    assert load(path, empty_rows="skip").present.tolist() == [[True, True]] * 2
    assert_array_equal(load(path, empty_rows="missing").present, [[0, 1], [1, 0], [1, 1]])


def test_a_new_sample_that_lacks_a_view(folder):
    data = load(folder({"a.csv": "id,p,q\ns1,1,2\n", "b.csv": "id,r,s\ns1,,\n"}))
    assert data.present.tolist() == [[True, False]]


NUMBERED = "".join(f"{row},0.{row}\n" for row in range(1, 7))
REFUSED = {
    "'s1' comes 2 times": ({"a.csv": A + "s1,0,0\n", "b.csv": B}, None),
    "'s1' and 'S1'": ({"a.csv": A, "b.csv": B.replace("s1", "S1")}, {"lookalikes": "merge"}),
    "'001' and '1'": ({"a.csv": A.replace("s", "00"), "b.csv": B.replace("s", "")}, None),
    "No id of a.csv": ({"a.csv": A, "b.csv": A.replace("s", "t")}, {"id_column": False}),
    "No id in labels.csv": ({"a.csv": A, "labels.csv": "id,label\nt1,x\n"}, {"labels": False}),
    "y.csv has no id column": ({"a.csv": A, "b.csv": B, "y.csv": "1\n2\n1\n"}, {"labels": False}),
    "a.csv has 3, b.tsv has 1": (PLAIN | {"b.tsv": "1\t2\n"}, {"views": "a"}),
    "2 labels, but there are 3": (PLAIN | {"y.csv": "1\n2\n"}, {"labels": False}),
    "multi-label": (PLAIN | {"y.csv": "1,1\n0,1\n1,0\n"}, {"labels": False}),
    "Several files": (PLAIN | {"y.csv": "1\n2\n1\n", "gt.csv": "1\n"}, {"labels": "y.csv"}),
    "an id or a feature": ({"a.csv": NUMBERED, "b.csv": NUMBERED}, {"id_column": 1}),
    "no column of numbers": ({"who.csv": "id,town\ns1,Oslo\n"}, None),
    "another file gives": ({"a.csv": "y,p\n1,2\n", "b.csv": "y,r\n2,2\n"}, {"labels": False}),
    "no views and no images": ({"data.zip": ""}, None),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_and_their_cures(folder, cause):
    files, cure = REFUSED[cause]
    path = folder(files)
    with pytest.raises(DataError, match=cause):
        load(path)
    if cure:
        assert load(path, **cure).n_samples in (1, 3, 6)


def test_samples_take_their_ids_from_the_labels_if_only_those_have_any(folder):
    data = load(folder(PLAIN | {"labels.csv": "id,label\nz,1\ny,2\nx,1\n"}))
    assert (data.ids, names(data)) == (("z", "y", "x"), ["1", "2", "1"])


def test_a_remark_beside_the_labels_is_no_id(folder):
    data = load(folder(PLAIN | {"labels.csv": "label,remark\n1,ok\n2,ok\n1,ok\n"}))
    assert (data.ids, names(data)) == (("1", "2", "3"), ["1", "2", "1"])


@pytest.mark.parametrize("unseen", ["\u200b", "\u00ad", "\u2060", "\ufeff"])
def test_characters_that_nobody_can_see_make_no_new_class_or_sample(folder, unseen):
    labels = f"id,label\ns1,cat\ns2{unseen},cat{unseen}\ns3,dog\n"
    data = load(folder({"a.csv": A, "labels.csv": labels}))
    assert names(data) == ["cat", "cat", "dog"]
