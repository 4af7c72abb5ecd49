"""Ids are known by their values, and rows go by order only if no ids disagree."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

ORDER = [3, 0, 4, 2, 1]
F = np.arange(5) + 0.5
TEXT, DENSE, SPARSE = ["p1", "p2", "p3", "p4", "p5"], [1, 2, 3, 4, 5], [907, 15, 4410, 233, 78]
AGE = [51, 34, 67, 45, 29]


def csv(columns, order=range(5), **options):
    table = pd.DataFrame(columns).iloc[list(order)].reset_index(drop=True)
    return table.to_csv(**{"index": False} | options)


def two_views(folder, a, b, order=ORDER, **options):
    """Views that end in F and 10 F, if their rows are paired rightly."""
    files = {
        "a.csv": csv(a | {"f": F}, **options),
        "b.csv": csv(b | {"h": 10 * F}, order, **options),
    }
    return folder(files)


PAIRED = {
    "a second shared column": ({"patient": DENSE, "age": AGE}, {"patient": DENSE, "age": AGE}, 2),
    "another spelling": ({"patient": DENSE}, {"Patient No": DENSE}, 1),
    "both at once": ({"patient": DENSE, "age": AGE}, {"Patient No": DENSE, "age": AGE}, 2),
    "an unusual name": ({"tumour": DENSE, "age": AGE}, {"Tumour Nr.": DENSE, "age": AGE}, 2),
    "unrelated names, sparse numbers": ({"tumour": SPARSE}, {"biopsy": SPARSE}, 1),
    "saved as floats": ({"patient": DENSE}, {"subject": np.array(DENSE, float)}, 1),
    "fractions": ({"dose": F / 2, "age": AGE}, {"dose": F / 2, "size": F}, 2),
    "text, not first": ({"age": AGE, "who": TEXT}, {"size": F, "tumour": TEXT}, 2),
    "numbers, not first": ({"size": F, "donor": DENSE}, {"size": F, "donor": DENSE}, 2),
    "beside a running number": ({"id": DENSE, "patient": TEXT}, {"patient": TEXT}, 1),
    "beside ids of each view's own": (
        {"sample_id": [f"a{i}" for i in DENSE], "patient": TEXT},
        {"sample_id": [f"b{i}" for i in DENSE], "patient": TEXT},
        1,
    ),
}


@pytest.mark.parametrize("index", [False, True], ids=["", "pandas index"])
@pytest.mark.parametrize("case", PAIRED)
def test_rows_are_paired_by_the_values_that_tables_share(folder, case, index):
    a, b, width = PAIRED[case]
    data = load(two_views(folder, a, b, index=index))
    assert [X.shape for X in data.views] == [(5, width)] * 2
    assert_array_equal([X[:, -1] for X in data.views], [F, 10 * F])


def test_ids_in_one_order_are_no_feature_either(folder):
    both = {"patient": SPARSE, "age": AGE}
    data = load(two_views(folder, both, both, order=range(5)))
    assert (data.ids[0], data.feature_names) == ("907", (("age", "f"), ("age", "h")))
    assert load(folder({}) / "a.csv").feature_names == (("age", "f"),)


FEATURES = {
    "distinct in each": ({"count": AGE}, {"count": SPARSE, "size": F}),
    "shared, in one order": ({"age": AGE, "weight": SPARSE}, {"age": AGE, "weight": SPARSE}),
    "ranks": ({"size": F, "rank": DENSE}, {"size": F, "rank": DENSE[::-1]}),
    "a series": ({"x1": DENSE, "x2": AGE}, {"x1": DENSE[::-1], "x2": SPARSE}),
    "terms": ({"patient": [0, 1, 0, 0, 2], "case": F}, {"patient": [1, 0, 0, 0, 0], "case": F}),
}


@pytest.mark.parametrize("case", FEATURES)
def test_whole_numbers_stay_features(folder, case):
    a, b = FEATURES[case]
    data = load(two_views(folder, a, b, order=range(5)))
    assert data.feature_names == ((*a, "f"), (*b, "h"))
    assert_array_equal([X[:, -1] for X in data.views], [F, 10 * F])


@pytest.mark.parametrize("name", ["patient", "tumour"])
@pytest.mark.parametrize("prefix", ["p", ""])
def test_a_repeated_id_is_refused_by_name(folder, name, prefix):
    files = {
        "a.csv": f"{name},f\np1,1.1\np2,2.1\np3,3.1\np1,1.3\n",
        "b.csv": f"{name},h\np4,4.5\np3,3.5\np2,2.5\np1,1.5\n",
    }
    path = folder({file: text.replace("\np", f"\n{prefix}") for file, text in files.items()})
    with pytest.raises(DataError, match=f"a.csv, line 2: the id '{prefix}1' comes 2 times"):
        load(path)


def test_repeats_go_by_order_only_if_they_are_in_one_order(folder):
    visits = {"patient": ["p1", "p1", "p2", "p2", "p1"]}
    assert load(two_views(folder, visits, visits, order=range(5))).n_samples == 5
    with pytest.raises(DataError, match="'p1' comes 3 times"):
        load(two_views(folder, visits, visits))


def test_unrelated_patients_are_not_paired(folder):
    with pytest.raises(DataError, match=r"No id of a\.csv"):
        load(two_views(folder, {"patient": DENSE}, {"Patient No": SPARSE}))


def test_numbers_that_may_be_ids_or_ranks_are_refused(folder):
    path = two_views(folder, {"tumour": DENSE}, {"biopsy": DENSE})
    with pytest.raises(DataError, match=r"dataset\.id_column=tumour"):
        load(path)
    assert_array_equal(load(path, id_column="tumour").views[1][:, 0], 10 * F)
    assert load(path, id_column=False).views[1].shape == (5, 2)


def test_a_shared_column_in_another_order_is_a_caution(folder):
    site = {"site": ["x", "x", "z", "z", "z"]}
    data = load(two_views(folder, site, site))
    assert any("same values in different orders" in caution for caution in data.cautions)


@pytest.mark.parametrize(
    ("view", "labels"),
    [
        ({"patient": DENSE}, {"Patient No": DENSE, "age": AGE}),
        ({"tumour": SPARSE}, {"age": AGE, "biopsy": SPARSE}),
        ({"id": DENSE}, {"tumour": DENSE}),
        ({"age": AGE, "who": TEXT}, {"site": list("xxzzz"), "tumour": TEXT}),
    ],
)
def test_labels_are_paired_by_values_too(folder, view, labels):
    files = {"a.csv": csv(view | {"f": F}), "y.csv": csv(labels | {"label": list("aabbc")}, ORDER)}
    assert load(folder(files)).labels.tolist() == [0, 0, 1, 1, 2]


@pytest.mark.parametrize(
    "rewritten", ["C1 C2 T.1 X2T", "C1 C2 T_1 x2T", "C01 C02 T-01 2T"], ids=["R", "MATLAB", "zeros"]
)
def test_rewritten_ids_are_lookalikes(folder, rewritten):
    files = {
        "a.csv": "id,f\nC1,1\nC2,2\nT-1,3\n2T,4\n",
        "b.csv": "id,h\n" + "".join(f"{name},{i}\n" for i, name in enumerate(rewritten.split())),
    }
    with pytest.raises(DataError, match=r"'T-1' and 'T.*lookalikes=merge"):
        load(folder(files))
    data = load(folder(files), lookalikes="merge")
    assert (data.ids, data.present.all()) == (("C1", "C2", "T-1", "2T"), True)


@pytest.mark.parametrize("ids", [DENSE, [101, 102, 103, 104, 105]])
def test_turned_tables_never_pair_by_order_under_numbers_that_disagree(folder, ids):
    def turned(corner, scale, order):
        table = pd.DataFrame({"x": scale * F, "y": scale * F[::-1]}, ids).iloc[order]
        return table.T.rename_axis(corner).to_csv()

    path = folder({"a.csv": turned("gene", 1, range(5)), "b.csv": turned("lipid", 10, ORDER)})
    with pytest.raises(DataError, match="id_column=lipid"):
        load(path, orientation="columns")
    a, b = load(path, orientation="columns", id_column="lipid").views
    assert_array_equal(10 * a, b)


def test_columns_that_name_samples_together_are_not_paired_by_order(folder):
    keys = {"plate": ["A", "A", "B", "B", "B"], "well": [1, 2, 1, 2, 3]}
    with pytest.raises(DataError, match="plate, well together name the samples"):
        load(two_views(folder, keys, keys))


def test_a_view_without_ids_beside_labels_in_another_order_gets_a_caution(folder):
    files = {
        "a.csv": csv({"id": TEXT, "f": F}),
        "b.csv": csv({"g": F, "h": 10 * F}),
        "labels.csv": csv({"id": TEXT, "label": list("xxyyy")}, ORDER),
    }
    assert any("b.csv has no id column" in text for text in load(folder(files)).cautions)


@pytest.mark.parametrize("first", ["sample", "", None])
@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize(("name", "values"), [("IDS", AGE), ("name", [0, 2, 0, 1, 1])])
def test_a_gene_or_a_term_may_be_called_like_ids(folder, first, position, name, values):
    if first is None and name == "name":
        name = "Ids"
    columns = [("TP53", SPARSE), ("EGFR", DENSE)]
    columns.insert(position, (name, values))
    ids = {} if first is None else {first: TEXT}
    data = load(folder({"a.csv": csv(ids | dict(columns))}))
    assert_array_equal(data.views[0].T, [values for _, values in columns])


def test_a_second_id_is_no_feature(folder):
    data = load(folder({"a.csv": csv({"sample": TEXT, "f": F, "patient_id": [7, 7, 8, 8, 9]})}))
    assert data.feature_names == (("f",),)
    assert data.samples["patient_id"].tolist() == [7, 7, 8, 8, 9]
