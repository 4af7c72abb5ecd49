"""Which way round the tables of a folder lie."""

import pytest
from numpy.testing import assert_array_equal

from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

GENES = "gene,s1,s2,s3\ng1,1.1,2.1,3.1\ng2,1.2,2.2,3.2\n"
PROTEINS = "protein,s3,s1,s2\np1,30.5,10.5,20.5\n"
CLINICAL = "id,age\ns2,20.5\ns3,30.5\ns1,10.5\n"
LABELS = "id,label\ns3,z\ns2,x\ns1,x\n"


def assert_paired(data):
    rows = [data.ids.index(name) for name in ("s1", "s2", "s3")]
    assert_array_equal([X[rows, 0] for X in data.views], [[1.1, 2.1, 3.1], [10.5, 20.5, 30.5]])


def test_shared_headers_above_unrelated_rows_name_the_key(folder):
    path = folder({"a.csv": GENES, "b.csv": PROTEINS})
    with pytest.raises(DataError, match=r"dataset\.orientation=columns"):
        load(path)
    assert_paired(load(path, orientation="columns"))


def test_so_do_spectra(folder):
    nir, raman = "nm,s1,s2\n400,.1,.2\n410,.3,.1\n", "shift,s2,s1\n90,.5,.2\n95,.3,.7\n"
    with pytest.raises(DataError, match=r"dataset\.orientation=columns"):
        load(folder({"a.csv": nir, "b.csv": raman}))


def test_a_few_shared_genes_do_not_hide_that(folder):
    data = load(folder({"a.csv": GENES, "b.csv": PROTEINS + "g1,1,2,3\n"}))
    assert "dataset.orientation=columns" in data.cautions[0]


@pytest.mark.parametrize(
    "files",
    [
        {"b.csv": CLINICAL},
        {"b.csv": PROTEINS, "labels.csv": LABELS},
        {"b.csv": PROTEINS.replace("p1", "g1"), "labels.csv": LABELS},
        {"b.csv": PROTEINS, "labels.csv": "id,s3,s2,s1\nlabel,z,x,x\n"},
        {"a.csv": GENES.replace("g1", "label,x,x,z\ng1"), "b.csv": CLINICAL},
    ],
)
def test_ids_in_another_file_turn_a_table(folder, files):
    data = load(folder({"a.csv": GENES} | files))
    assert_paired(data)
    assert "its columns are read as samples" in data.cautions[0]


def test_an_orientation_for_each_table(folder):
    path = folder({"a.csv": GENES, "b.csv": CLINICAL, "y.csv": "id,s3,s1\nlabel,z,x\n"})
    data = load(path, orientation={"A": "columns", "b.csv": "rows", "y": "columns"})
    assert_paired(data)
    assert (data.labels.tolist(), data.cautions) == ([0, -1, 1], ())
    with pytest.raises(DataError, match="orientation names c, but the views are a, b"):
        load(path, orientation={"c": "columns", "y": "columns"})


def test_incomplete_views_with_one_header_stay_in_rows(folder):
    def view(*numbers):
        return "id,f1,f2\n" + "".join(f"s{i},{i}.5,0.1\n" for i in numbers)

    data = load(folder({"a.csv": view(1, 2, 3), "b.csv": view(4, 5, 6), "c.csv": view(1, 4, 7)}))
    assert data.n_samples == 7
