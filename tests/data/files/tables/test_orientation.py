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


def genes_by_samples(corner, genes, samples, scale=1):
    rows = [[gene, *(scale * (i + j / 10) for i in (1, 2, 3))] for j, gene in enumerate(genes, 1)]
    return "".join(",".join(map(str, row)) + "\n" for row in [[corner, *samples], *rows])


@pytest.mark.parametrize("other", [PROTEINS, PROTEINS + "g1,1,2,3\n"])
def test_tables_of_features_by_samples_are_turned(folder, other):
    assert_paired(load(folder({"a.csv": GENES, "b.csv": other})))


def test_so_are_spectra(folder):
    nir, raman = "nm,s1,s2\n400,.1,.2\n410,.3,.1\n", "shift,s2,s1\n90,.5,.2\n95,.3,.7\n"
    data = load(folder({"a.csv": nir, "b.csv": raman}))
    assert data.ids == ("s1", "s2")
    assert_array_equal(data.views[0], [[0.1, 0.3], [0.2, 0.1]])
    assert_array_equal(data.views[1][:, -2:], [[0.2, 0.7], [0.5, 0.3]])


def test_a_shared_header_of_plain_names_is_ambiguous(folder):
    files = {"a.csv": ",ann,bo,cy\nx,1,2,3\nw,4,5,7\n", "b.csv": ",cy,bo,ann\nu,1,2,3\nv,4,5,7\n"}
    with pytest.raises(DataError, match=r"dataset\.orientation=columns"):
        load(folder(files))


PLAIN_GENES, PLAIN_SAMPLES = ["ABC", "DEF", "GHI", "JKL"], ["ann", "bo", "cy"]


@pytest.mark.parametrize(
    ("corner", "genes", "samples"),
    [
        ("gene", PLAIN_GENES, PLAIN_SAMPLES),
        ("Hugo_Symbol", PLAIN_GENES, PLAIN_SAMPLES),
        ("", PLAIN_GENES, ["S01", "S02", "S03"]),
        ("id", PLAIN_GENES, ["TCGA-A1-01", "TCGA-A1-02", "TCGA-A1-03"]),
        ("", ["TP53", "ZNF3", "SLC2A1", "ABC"], PLAIN_SAMPLES),
        ("", ["BRD4", "CHEK2", "GATA3", "KDM5B"], PLAIN_SAMPLES),
        ("name", [f"ENSG0000000{i}" for i in range(4)], PLAIN_SAMPLES),
    ],
)
def test_shared_genes_do_not_become_the_samples(folder, corner, genes, samples):
    files = {f"{n}.csv": genes_by_samples(corner, genes, samples, n) for n in (1, 2)}
    data = load(folder(files))
    assert (data.ids, data.orientation) == (tuple(samples), "columns")
    assert_array_equal(data.views[1][:, 0], [2.2, 4.2, 6.2])


def test_two_shared_edges_that_tell_nothing_are_refused(folder):
    table = genes_by_samples("", PLAIN_GENES, PLAIN_SAMPLES)
    path = folder({"a.csv": table, "b.csv": table})
    with pytest.raises(DataError, match=r"orientation=rows or dataset\.orientation=columns"):
        load(path)
    assert load(path, orientation="rows").ids == tuple(PLAIN_GENES)
    folder({"metadata.csv": "who,site\nann,x\nbo,x\ncy,z\n"})
    assert load(path).ids == tuple(PLAIN_SAMPLES)


def test_genes_that_have_labels_are_the_samples(folder):
    path = folder({"a.csv": GENES, "labels.csv": "id,label\ng1,x\ng2,z\n"})
    assert (load(path).ids, load(path).orientation) == (("g1", "g2"), "rows")


def test_the_same_genes_of_other_samples_are_no_second_view(folder):
    with pytest.raises(DataError, match="join them"):
        load(folder({"a.csv": GENES, "b.csv": GENES.replace(",s", ",s1")}))


def test_feature_counts(folder):
    text = (
        '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "genes.gtf"\n'
        "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\tb.bam\n"
        "IDS\tchrX\t10\t90\t+\t81\t3\t4\nABC\tchr1;chr1\t5;70\t9;99\t-;-\t35\t5\t7\n"
        "DEF\tchr2\t20\t50\t+\t31\t1\t0\n"
    )
    data = load(folder({"counts.txt": text, "info.csv": "run,site\nb.bam,x\na.bam,z\n"}))
    assert (data.ids, data.views[0].tolist()) == (("a.bam", "b.bam"), [[3, 5, 1], [4, 7, 0]])
    assert data.samples["site"].tolist() == ["z", "x"]


@pytest.mark.parametrize("orientation", [None, "columns"])
def test_a_geo_series_matrix(folder, orientation):
    text = (
        '!Series_summary\t"A 5" disc, twice"\n'
        * 71
        + '\n!Sample_title\t"a"\t"b"\t"c"\n!Sample_taxid_ch1\t"9606"\t"9606"\t"9606"\n'
        '!Sample_characteristics_ch1\t"tissue: liver"\t"age: 7"\t"tissue: lung"\n'
        '!Sample_characteristics_ch1\t"age: 50"\t"tissue: lung"\t""\n'
        '!series_matrix_table_begin\n"ID_REF"\t"GSM1001"\t"GSM1002"\t"GSM1003"\n'
        "7892501\t1.1\t2.1\t3.1\n7892502\t1.2\t2.2\t3.2\n!series_matrix_table_end\n"
    )
    data = load(folder({"GSE1_series_matrix.txt": text}), orientation=orientation, labels="tissue")
    assert_array_equal(data.views[0], [[1.1, 1.2], [2.1, 2.2], [3.1, 3.2]])
    assert (data.ids[0], data.labels.tolist()) == ("GSM1001", [0, 1, 1])
    assert_array_equal(data.samples["age"], [50, 7, float("nan")])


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
