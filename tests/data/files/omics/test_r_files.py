"""R's files, written here in R's own serialisation format, since the tests have no R."""

import bz2
import gzip
import lzma
import struct
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from mvsub import load
from mvsub.data.errors import DataError

pytest.importorskip("rdata", reason="the omics extra is not installed")

NULL = struct.pack(">i", 254)
NA = -(2**31)
CELLS, GENES = ["ann", "bo", "cy", "di"], ["up", "down", "flat"]
X = np.array([[1.5, 0, 2], [0, 3, 0], [4, 0, 5], [0, 6, 7]])


def ints(*values):
    return struct.pack(f">{len(values)}i", *values)


def char(text):
    return ints(9, -1) if text is None else ints(9 | 8 << 12, len(text.encode())) + text.encode()


def pairs(items):
    return b"".join(ints(2 | 1 << 10, 1) + char(k) + v for k, v in items.items()) + NULL


def node(kind, body, attributes):
    named = {key.rstrip("_").replace("_", "."): value for key, value in attributes.items()}
    flags = kind | bool(named) << 9 | ("class" in named) << 8
    return ints(flags) + body + (pairs(named) if named else b"")


def vector(values, **attributes):
    values = np.asarray(values)
    if values.dtype.kind in "UO":
        kind, body = 16, b"".join(map(char, values.tolist()))
    else:
        kind, dtype = (14, ">f8") if values.dtype.kind == "f" else (13, ">i4")
        body = values.astype(dtype).tobytes()
    return node(kind, ints(len(values)) + body, attributes)


def r_list(members, **attributes):
    if isinstance(members, dict):
        members, attributes = list(members.values()), {"names": vector([*members])} | attributes
    return node(19, ints(len(members)) + b"".join(members), attributes)


def dimnames(*axes):
    return r_list([vector(names) if names else NULL for names in axes])


def matrix(X, rows=None, columns=None):
    return vector(X.ravel("F"), dim=vector(X.shape), dimnames=dimnames(rows, columns))


def factor(codes, levels, **attributes):
    return vector(codes, levels=vector(levels), class_=vector(["factor"]), **attributes)


def frame(columns, rows=None):
    row_names = vector(rows or [NA, -len(CELLS)])
    return r_list(columns, class_=vector(["data.frame"]), row_names=row_names)


def s4(kind, **slots):
    return node(25, b"", slots | {"class_": vector([kind])})


def sparse_matrix(kind, X, rows=None, columns=None):
    M = {"C": sparse.csc_array, "R": sparse.csr_array, "T": sparse.coo_array}[kind[2]](X)
    slots = {"i": M.row, "j": M.col} if kind[2] == "T" else {"p": M.indptr}
    slots |= {"C": {"i": M.tocsc().indices}, "R": {"j": M.tocsr().indices}, "T": {}}[kind[2]]
    slots = {name: vector(value) for name, value in (slots | {"x": M.data}).items()}
    return s4(kind, Dim=vector(X.shape), Dimnames=dimnames(rows, columns), **slots)


@pytest.fixture
def save(tmp_path):
    def write(name, value, pack=gzip.compress):
        header = b"X\n" + ints(2, 0x40000, 0x20300)
        data = b"RDX2\n" + header + pairs(value) if isinstance(value, dict) else header + value
        (tmp_path / name).write_bytes(pack(data))
        return tmp_path / name

    return write


KINDS = factor([1, 2, NA, 1], ["T cell", "B cell"])


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, bytes])
def test_a_list_of_matrices_and_factors(save, pack):
    study = {
        "rna": matrix(X, CELLS, GENES),
        "protein": matrix(X[::-1, :2], CELLS[::-1]),
        "kind": factor(
            [2, 1, 1, NA], ["T cell", "B cell"], names=vector(["bo", "ann", "di", "cy"])
        ),
    }
    data = load(save("study.rds", r_list(study), pack), labels="kind")
    assert (data.view_names, data.ids) == (("rna", "protein"), tuple(CELLS))
    assert_array_equal(np.hstack(data.views), np.hstack([X, X[:, :2]]))
    assert (data.class_names, data.labels.tolist()) == (("B cell", "T cell"), [1, 0, -1, 1])


@pytest.mark.parametrize("kind", ["dgCMatrix", "dgTMatrix", "dgRMatrix"])
def test_sparse_matrices_are_turned_by_their_names_and_stay_sparse(save, kind):
    save("rna.rds", sparse_matrix(kind, X.T, GENES, CELLS))
    path = save("adt.RDS", sparse_matrix(kind, X[:0:-1, :2].T, ["cd3", "cd4"], CELLS[:0:-1]))
    data = load(path.parent)
    assert (data.ids, data.present[:, 0].tolist()) == (tuple(CELLS), [False, True, True, True])
    assert_array_equal(data.views[0].toarray()[1:], X[1:, :2])
    assert_array_equal(data.views[1].toarray(), X)


def test_a_symmetric_matrix_is_stored_as_one_triangle(save):
    K = X @ X.T
    path = save("a.rda", {"x": matrix(X), "k": sparse_matrix("dsCMatrix", np.triu(K))})
    assert_array_equal(load(path).views[1].toarray(), K)


def test_a_workspace_without_names_is_oriented_by_its_vectors(save):
    workspace = {"x": matrix(X.T), "class": KINDS, "run": factor([1, 1, 2, 2], ["1", "2"])}
    data = load(save("all.RData", workspace | {"fit": r_list([], class_=vector(["lm"]))}))
    assert_array_equal(data.views[0], X)
    assert (data.labels.tolist(), data.samples["run"].tolist()) == ([1, 0, -1, 1], [*"1122"])
    assert "fit (of the R class lm)" in data.cautions[0]


def test_data_frames_are_read_as_tables(save):
    numbers = {name: vector(X[:, j] / 3) for j, name in enumerate(GENES)}
    about = {"who": vector(CELLS[::-1]), "kind": KINDS, "age": vector([40, NA, 20, 10])}
    study = {"rna": frame(numbers | {"run": factor([1, 1, 2, 2], ["1", "2"])}, CELLS)}
    data = load(save("study.rds", r_list(study | {"people": frame(about)})))
    assert (data.view_names, data.feature_names) == (("rna",), (tuple(GENES),))
    assert_array_equal(data.views[0], X / 3)
    assert data.samples.loc["ann"].tolist() == ["T cell", 10, "1"]


def test_a_matrix_within_a_frame(save):
    data = load(save("oil.rds", frame({"octane": vector([85.5, 88, 83, 87]), "NIR": matrix(X)})))
    assert (data.view_names, data.samples.columns.tolist()) == (("NIR",), ["octane"])


def test_whole_numbers_with_na(save):
    counts = np.array([[1, 2], [NA, NA], [3, 5], [0, 1]])
    data = load(save("a.rds", r_list([matrix(X), matrix(counts)])))
    assert (data.view_names, data.present[:, 1].tolist()) == (("X1", "X2"), [1, 0, 1, 1])


def test_labels_in_a_file_of_their_own(save):
    save("kinds.rds", KINDS)
    data = load(save("x.rds", matrix(X, CELLS)), labels="kinds.rds")
    assert data.labels.tolist() == [1, 0, -1, 1]


def test_training_and_test_lists_need_a_choice(save):
    def part(rows):
        return r_list({"a": matrix(X[rows]), "b": matrix(X[rows, :2])})

    path = save("a.rda", {"all": r_list({"train": part(slice(4)), "test": part(slice(2))})})
    with pytest.raises(DataError, match=r"dataset\.ignore=\[test\]"):
        load(path)
    data = load(path, ignore="test")
    assert (data.view_names, data.n_samples) == (("a", "b"), 4)


def test_refusals_give_the_cure(save, monkeypatch):
    with pytest.raises(DataError, match=r"R class Seurat.*saveRDS.*GetAssayData"):
        load(save("a.rds", s4("Seurat", assays=r_list([]))))
    for cut in (lambda data: gzip.compress(data)[:40], lambda data: data[:60], lambda _: b"id,a"):
        with pytest.raises(DataError, match=r"cannot be read as an R file .* fetch it again"):
            load(save("a.rds", matrix(X, CELLS, GENES), cut))
    with pytest.raises(DataError, match="max_gb"):
        load(save("a.rds", matrix(np.zeros((300, 300)))), max_gb=1e-4)
    monkeypatch.setitem(sys.modules, "rdata", None)
    with pytest.raises(DataError, match=r"pip install '\.\[omics\]'"):
        load(save("a.rds", matrix(X)))


@pytest.mark.slow
def test_files_that_r_wrote(sample_file):
    cells = load(sample_file("cite_seq/RNA.rds").parent, labels="trueType")
    assert [X.shape for X in cells.views] == [(1372, 10), (1372, 33538)]
    assert [X.nnz for X in cells.views] == [13719, 1352128]
    assert cells.class_names[cells.labels[1]] == "B cells"
    stem = load(sample_file("stem_cells/stemcells.rda").parent)
    assert (stem.views[0].shape, list(stem.samples)) == ((125, 400), ["study", "celltype"])


def test_matrices_that_describe_the_samples(save):
    outcomes = np.array([[10, 0], [20, 1], [30, 0], [40, 1.0]])
    study = {
        "x": matrix(X, CELLS),
        "survival": matrix(outcomes[::-1], CELLS[::-1], ["time", "status"]),
        "info": matrix(np.array([["x"], ["z"], ["x"], ["x"]]), CELLS, ["site"]),
    }
    data = load(save("study.rds", r_list(study)))
    assert (data.view_names, data.samples.loc["bo"].tolist()) == (("x",), [20, 1, "z"])
