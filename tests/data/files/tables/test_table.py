"""One table, saved in the many ways that spreadsheets and scripts save it."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mvsub.data.containers import UNLABELLED
from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

CLEAN = """id,label,view,f1,f2
s1,chát,front,1.5,1234.5
s2,dog,front,-0.125,12
s3,chát,side,0.001,2500
s4,dog,side,7.75,0.5
"""
X = [[1.5, 1234.5], [-0.125, 12], [0.001, 2500], [7.75, 0.5]]
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
R_BODY = re.sub(r"[^\W\d]\w+", r'"\g<0>"', BODY).replace(",", " ")

SAME = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "thousands points": EUROPEAN.replace("1234", "1.234").replace("2500", "2.500"),
    "thousands spaces": EUROPEAN.replace("1234", "1\xa0234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "decomposed accent": CLEAN.replace("á", "a\u0301", 1),
    "title": "Results,,,,\n,,,,\n" + CLEAN,
    "title with numbers": "Batch,7,of,2024,\n" + CLEAN,
    "comments": "# Exported: 2024-01-02\n# By: lab; room 3\n" + CLEAN,
    "title with many commas": "Faces, of, our, lab, in, May\n" + CLEAN,
    "group names": "Sample,,,Values,\n" + CLEAN,
    "units": f"{HEADER}\n,,,mm,kg\n{BODY}",
    "separator line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("s3", "\n,,,,\n  \ns3") + ",,,,\n\n",
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "letter case": f"{HEADER.upper()}\n{BODY}",
    "padding": CLEAN.replace(",", " , "),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "remarks": f"{HEADER},remark\n" + BODY.replace("\n", ',"fine; so,\nkeep"\n'),
    "totals": CLEAN + "Total,,,9.126,3747\n",
    "footer": CLEAN + "Source: our lab\n",
    "R": CLEAN.removeprefix("id,"),
    "R's default": '"label" "view" "f1" "f2"\n' + R_BODY,
    "R with decimal commas": '"label" "view" "f1" "f2"\n' + R_BODY.replace(".", ","),
    "R without quotes": CLEAN.removeprefix("id,").replace(",", " "),
    "pandas index": f",{HEADER}\n" + "".join(f"{i},{r}\n" for i, r in enumerate(BODY.split())),
}


@pytest.fixture
def table(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "t.CSV").write_bytes(text.encode(encoding))
        return tmp_path / "t.CSV"

    return save


@pytest.mark.parametrize("form", SAME)
def test_forms_give_the_clean_result(table, form):
    data = load(table(SAME[form]))
    assert_array_equal(data.X, X)
    assert (data.ids, data.feature_names) == (("s1", "s2", "s3", "s4"), ("f1", "f2"))
    assert (data.class_names, data.labels.tolist()) == (("chát", "dog"), [0, 1, 0, 1])
    assert (data.view_names, data.views.tolist()) == (("front", "side"), [0, 0, 1, 1])


REFUSED = [
    (CLEAN.replace("7.75", "about 8"), "line 5, column f1: 'about 8'"),
    (CLEAN.replace("7.75", "8%"), "line 5, column f1: '8%'"),
    (CLEAN.replace("7.75", "7,75"), "line 5 has 6 cells"),
    (CLEAN.replace("7.75", "#DIV/0!"), "sample s4, column f1.*bad_cells"),
    (CLEAN.replace("s2,dog", 's2,"dog'), "quotation starts on line 3"),
    (CLEAN.replace("s4,dog", "s4,Dog"), "'dog' and 'Dog'.*lookalikes"),
    (CLEAN.replace("dog,side", "dog,"), "which view they are from: s4"),
    (CLEAN.replace("f1", "class"), "label, class.*dataset.labels="),
    (CLEAN + "Total,,,1,2\n", "line 6 is called a total"),
    (EUROPEAN.replace("7,75", "7.75"), "line 5, column f1: '7.75'"),
    ("id,f1\ns1,1,5\ns2,2,25\n", "line 2 has 3 cells"),
    ("f1;f2\n1.234;5\n2.500;6\n", "line 2, column f1.*dataset.decimal"),
    ('f1,f2\n"1,234",5\n7,6\n', "line 2, column f1.*dataset.decimal"),
    ("f1\n1,5\n2,25\n", "one number or two"),
    ("0,1,2\n5,3,4\n1,1,8\n", "dataset.header"),
    ("".join(f"{i},{j},0.5\n" for i in range(4) for j in range(4)), "triplets"),
    (HEADER, "no rows of data"),
    ("\n", "is empty"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_refusals(table, text, cause):
    with pytest.raises(DataError, match=cause):
        load(table(text))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("f1;f2\n1.234;5\n", {"decimal": "point"}, [[1.234, 5]]),
        ("f1;f2\n1.234;5\n", {"decimal": ","}, [[1234, 5]]),
        ("f1\n1,5\n2,25\n", {"decimal": "comma"}, [[1.5], [2.25]]),
        ("f1\n1,5\n2,25\n", {"delimiter": "comma"}, [[1, 5], [2, 25]]),
        ("1,5;2\n3;4,5\n", {}, [[1.5, 2], [3, 4.5]]),
        ("1.5e+00 2\n3 4\n", {}, [[1.5, 2], [3, 4]]),
        ("# id a b\n7 1 2\n", {}, [[1, 2]]),
        ("one\ntwo\nthree\na;b\n1;2\n", {}, [[1, 2]]),
        ("Title,,\n,a,b\n,1,2\n,3,4\n", {}, [[1, 2], [3, 4]]),
        ("0,1,2\n5,3,4\n", {"header": True}, [[5, 3, 4]]),
        ("0,1,2\n5,3,4\n", {"header": False}, [[0, 1, 2], [5, 3, 4]]),
        ("id,400,410\n7,3,4\n", {}, [[3, 4]]),
        ("7,7\na,b\n1,2\n", {"skip_rows": 1}, [[1, 2]]),
        ("id,s1,s2\nf,1,2\ng,3,4\n", {"orientation": "columns"}, [[1, 3], [2, 4]]),
        ('"f" "g"\n"s1" 1.1 1.2\n"s2" 2.1 2.2', {}, [[1.1, 1.2], [2.1, 2.2]]),
        ('"leaf width"\t"g"\n"3"\t1.1\t1.2\n"12"\t2.1\t2.2', {}, [[1.1, 1.2], [2.1, 2.2]]),
        ('"f"\n"1" 1.1\n"2" 2.1\n"3" 3.1', {}, [[1.1], [2.1], [3.1]]),
        ("x,y\n1,2\n3,2\n", {}, [[1, 2], [3, 2]]),
        ("a,b\nTRUE,2\nfalse,2\n", {}, [[1, 2], [0, 2]]),
        ("a,age,b\n1,50,2\n", {"ignore": "AGE"}, [[1, 2]]),
        ("a,class\n1,2\n", {"labels": False}, [[1]]),
    ],
)
def test_features(table, text, options, expected):
    assert_array_equal(load(table(text), **options).views[0], expected)


@pytest.mark.parametrize("index", [False, True])
def test_pandas_default_names_are_no_sample(table, index):
    assert_array_equal(load(table(pd.DataFrame(X).to_csv(index=index))).views[0], X)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_must_be_named(table, encoding):
    path = table(CLEAN.replace("dog", "狗"), encoding)
    with pytest.raises(DataError, match=r"dataset\.encoding"):
        load(path)
    assert load(path, encoding=encoding).class_names == ("chát", "狗")


def test_labels_stay_themselves_and_sort_naturally(table):
    labels = ["NA", "s10", "007", "", "None", "-1", "s2", "7", "猫"]
    data = load(table("label,f\n" + "".join(f"{name},0.5\n" for name in labels)), unlabelled=False)
    assert data.class_names == ("-1", "007", "7", "NA", "None", "s2", "s10", "猫")
    assert ["" if c == UNLABELLED else data.class_names[c] for c in data.labels] == labels


def test_r_writes_a_missing_label_bare_and_a_class_called_na_in_quotes(table):
    data = load(table('"","label","f"\n"1","EU",1\n"2",NA,2\n"3","NA",4\n'))
    assert (data.class_names, data.labels.tolist()) == (("EU", "NA"), [0, UNLABELLED, 1])


def test_integer_labels_saved_as_floats(table):
    data = load(table(pd.DataFrame({"label": [10, np.nan, 2], "f": 0.5}).to_csv(index=False)))
    assert (data.class_names, data.labels.tolist()) == (("2", "10"), [1, UNLABELLED, 0])


def test_lookalikes_merge_or_stay_apart(table):
    path = table("label,f\na,1\nA,2\na,4\n")
    assert load(path, lookalikes="merge").labels.tolist() == [0, 0, 0]
    assert load(path, lookalikes="keep").labels.tolist() == [1, 0, 1]


def test_columns_with_names_of_their_own(table):
    path = table("nr,angle,who,f\n1,45,ann,0.5\n2,5,bo,1.5\n3,45,bo,2.5\n")
    data = load(path, labels="Who", view_column="angle", id_column="nr", views=45)
    assert (data.X.tolist(), data.ids, data.view_names) == ([[0.5], [2.5]], ("1", "3"), ("45",))
    assert data.class_names == ("ann", "bo")
    with pytest.raises(DataError, match="nr, angle, who, f"):
        load(path, labels="species")


def test_one_new_sample_without_labels(table):
    data = load(table("view,f1,f2\nside,1,2\n"))
    assert (data.X.tolist(), data.labels, data.view_names) == ([[1, 2]], None, ("side",))


def test_a_title_beside_the_table_gives_no_ids(table):
    assert load(table("Title,,\n,a,b\n,1,2\n,3,4\n")).ids == ("1", "2")


def test_the_size_limit(table):
    with pytest.raises(DataError, match="max_gb"):
        load(table("1,2,3\n" * 1000), max_gb=1e-4)
