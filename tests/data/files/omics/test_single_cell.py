"""One set of counts gives the same views in each of the single-cell formats."""

import gzip
import io
import sys

import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import mmwrite

import mvsub
from mvsub import load
from mvsub.data.errors import DataError

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")  # mudata's, about its next version

X = np.random.default_rng(0).poisson(0.8, (12, 7)) + np.eye(12, 7, dtype=int)[::-1]
X[:, [0, 6]] += 1
CELLS = [f"cell-{letter}" for letter in "abcdefghijkl"]
IDS, NAMES = [f"E{j}" for j in range(7)], ["A", "B", "B", "C", "D", "CD3", "CD4"]
TYPES = ["Gene Expression"] * 5 + ["Antibody Capture"] * 2
KINDS = ["T", "B", "unknown"] * 4


def assert_counts(data, names):
    assert (data.view_names, data.ids) == (names, tuple(CELLS))
    assert all(sparse.issparse(view) and view.dtype == np.float64 for view in data.views)
    assert_array_equal(sparse.hstack(data.views).toarray(), X)


def write_folder(folder, prefix="", end=".gz", cells=CELLS):
    folder.mkdir(exist_ok=True)
    mmwrite(counts := io.BytesIO(), sparse.coo_array(X.T))
    features = "".join("\t".join(row) + "\n" for row in zip(IDS, NAMES, TYPES, strict=True))
    files = {
        "matrix.mtx": counts.getvalue(),
        "features.tsv": features.encode(),
        "barcodes.tsv": "\n".join(cells).encode(),
    }
    for name, data in files.items():
        (folder / f"{prefix}{name}{end}").write_bytes(gzip.compress(data) if end else data)
    return folder


def write_h5(path):
    counts = sparse.csc_array(X.T)
    with h5py.File(path, "w") as file:
        for name in ("data", "indices", "indptr", "shape"):
            file[f"matrix/{name}"] = getattr(counts, name)
        lists = {"id": IDS, "name": NAMES, "feature_type": TYPES}
        for name, texts in (
            {f"features/{k}": v for k, v in lists.items()} | {"barcodes": CELLS}
        ).items():
            file[f"matrix/{name}"] = np.array(texts, dtype="S")
    return path


TENX = {
    "folder": write_folder,
    "unpacked, from GEO": lambda root: write_folder(root, "GSM1_pbmc_", ""),
    "the matrix itself": lambda root: write_folder(root) / "matrix.mtx.gz",
    "in a subfolder": lambda root: write_folder(root / "counts").parent,
    "h5": lambda root: write_h5(root / "pbmc.h5"),
}


@pytest.mark.parametrize("form", TENX)
def test_tenx(tmp_path, form):
    data = load(TENX[form](tmp_path))
    assert_counts(data, ("Gene Expression", "Antibody Capture"))
    assert data.feature_names == (("A", "B (E1)", "B (E2)", "C", "D"), ("CD3", "CD4"))
    assert data.cautions == ()


def test_the_h5_file_of_cell_ranger_2(tmp_path):
    with h5py.File(write_h5(path := tmp_path / "old.h5"), "a") as file:
        file.move("matrix/features/id", "matrix/genes")
        file.move("matrix/features/name", "matrix/gene_names")
        del file["matrix/features"]
        file.move("matrix", "GRCh38")
    assert_counts(load(path), ("Gene Expression",))


def test_cell_rangers_whole_output_with_a_sample_table(tmp_path):
    for kind in ("raw", "filtered"):
        write_folder(tmp_path / f"{kind}_feature_bc_matrix")
        write_h5(tmp_path / f"{kind}_feature_bc_matrix.h5")
    (tmp_path / "spatial").mkdir()
    (tmp_path / "spatial/tissue.png").touch()
    pd.DataFrame({"Barcode": CELLS, "kind": KINDS})[::-1].to_csv(
        tmp_path / "types.csv", index=False
    )
    data = load(tmp_path, labels="kind", views="antibody_capture")
    assert (data.view_names, data.labels.tolist()) == (("Antibody Capture",), [1, 0, -1] * 4)


def test_tenx_refusals(tmp_path):
    with pytest.raises(DataError, match="max_gb"):
        load(write_folder(tmp_path), max_gb=1e-7)
    with pytest.raises(DataError, match="7 features and 11 barcodes"):
        load(write_folder(tmp_path, cells=CELLS[1:]))
    write_folder(write_folder(tmp_path), "other_", cells=[CELLS[0], *map(str.upper, "mnopqrstuvw")])
    with pytest.raises(DataError, match="different samples of one view"):
        load(tmp_path)
    (matrix := tmp_path / "matrix.mtx.gz").write_bytes(matrix.read_bytes()[:-20])
    with pytest.raises(DataError, match="fetch it again"):
        load(matrix)
    (tmp_path / "barcodes.tsv.gz").unlink()
    with pytest.raises(DataError, match=r"has no barcodes\.tsv\.gz"):
        load(matrix)
    h5py.File(tmp_path / "a.h5", "w").close()
    with pytest.raises(DataError, match=r"end its name in \.h5ad"):
        load(tmp_path / "a.h5")


@pytest.fixture
def cells():
    anndata = pytest.importorskip("anndata", reason="the omics extra is not installed")
    return anndata.AnnData(
        sparse.csr_matrix(X.astype(np.float32)),
        obs=pd.DataFrame({"kind": pd.Categorical(KINDS), "depth": X.sum(axis=1)}, CELLS),
        var=pd.DataFrame({"feature_types": TYPES}, IDS),
    )


@pytest.fixture
def modalities(cells):
    """The protein has its cells in another order, and lacks the first."""
    mudata = pytest.importorskip("mudata", reason="the omics extra is not installed")
    return mudata.MuData({"rna": cells[:, :5].copy(), "adt": cells[:0:-1, 5:].copy()})


def test_h5ad(tmp_path, cells):
    cells.layers["log"], cells.obsm["X_pca"] = np.log1p(X), X[:, :2] / 7
    cells.write(path := tmp_path / "pbmc.h5ad")
    data = load(path, labels="kind")
    assert_counts(data, ("Gene Expression", "Antibody Capture"))
    assert data.labels.tolist() == [1, 0, -1] * 4
    assert data.samples["depth"].tolist() == X.sum(axis=1).tolist()
    assert_array_equal(
        np.hstack(load(path, views=["log", "X_pca"]).views)[:, 6:8].T,
        [np.log1p(X[:, 6]), X[:, 0] / 7],
    )


def test_several_h5ad_files(tmp_path, cells):
    cells[:, :5].copy().write(tmp_path / "a.h5ad")
    cells[::-1, 5:].copy().write(tmp_path / "b.h5ad")
    data = load(tmp_path)
    assert_counts(data, ("a", "b"))
    assert data.samples.to_dict("list") == cells.obs.to_dict("list")


def test_h5mu(tmp_path, modalities):
    modalities.write(path := tmp_path / "pbmc.h5mu")
    data = load(path, labels="kind")
    assert (data.view_names, data.ids) == (("rna", "adt"), tuple(CELLS))
    assert data.present.all(axis=1).tolist() == [False] + [True] * 11
    assert_array_equal(sparse.hstack(data.views).toarray()[1:], X[1:])
    assert data.labels.tolist() == [1, 0, -1] * 4


def test_anndata_refusals(tmp_path, cells, monkeypatch):
    cells.write(path := tmp_path / "pbmc.h5ad")
    with pytest.raises(DataError, match="max_gb"):
        load(path, max_gb=1e-7)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(DataError, match=r"cannot be read as an AnnData file .* fetch it again"):
        load(path)
    monkeypatch.setitem(sys.modules, "anndata", None)
    with pytest.raises(DataError, match=r"pip install '\.\[omics\]'"):
        load(path)


def test_objects_give_what_their_files_give(tmp_path, cells, modalities):
    for data, name in ((cells, "a.h5ad"), (modalities, "a.h5mu")):
        data.write(tmp_path / name)
        from_file, given = load(tmp_path / name, labels="kind"), mvsub.paired_data(data, "kind")
        assert given.checksum == from_file.checksum
        assert given.samples.equals(from_file.samples)


def test_an_estimator_keeps_the_order_of_obs(cells):
    mudata = pytest.importorskip("mudata", reason="the omics extra is not installed")
    study = mudata.MuData({"adt": cells[:0:-1, 5:].copy(), "rna": cells[:, :5].copy()})
    rows = cells.obs_names.get_indexer(study.obs_names)
    protein = sparse.csr_array(X[rows, 5:] * (rows > 0)[:, None])
    present = np.column_stack([rows > 0, rows >= 0])
    method = mvsub.NEMO(n_clusters=3, random_state=0)
    expected = method.fit_predict([protein, sparse.csr_array(X[rows, :5])], present=present)
    assert_array_equal(method.fit_predict(study), expected)
    assert_array_equal(method.fit_predict(cells[:, :5]), method.fit_predict([cells.X[:, :5]]))


def test_a_recogniser_takes_an_anndata(cells):
    assert mvsub.KNN().fit(cells, [0, 1] * 6).predict(cells[:4]).tolist() == [0, 1, 0, 1]


@pytest.mark.slow
def test_an_experiment_takes_a_mudata(tmp_path, modalities):
    keys = {"dataset.labels": "kind", "hydra/launcher": "basic"}
    results = mvsub.run(modalities, "concat_kmeans", keys, repeats=1, output_dir=tmp_path)
    assert "accuracy" in set(results.frame["metric"])
