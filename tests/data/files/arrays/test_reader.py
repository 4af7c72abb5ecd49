import zipfile

import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat

from mvsub.data.containers import UNLABELLED, UnpairedData
from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

N = 12
RNG = np.random.default_rng(0)
A, B, SQUARE = RNG.normal(size=(N, 5)), RNG.normal(size=(N, 20)), RNG.normal(size=(N, N))
Y = np.arange(N) % 3
PRESENT = np.column_stack([np.arange(N) != 1, np.arange(N) % 4 != 2])


def cell(*members):
    array = np.empty(len(members), dtype=object)
    for index, member in enumerate(members):
        array[index] = member
    return array


def changed(X, index, value):
    X = X.astype(float)
    X[index] = value
    return X


@pytest.fixture
def mat(tmp_path):
    def save(name="data.mat", /, **variables):
        savemat(tmp_path / name, variables, do_compression=True)
        return tmp_path / name

    return save


@pytest.fixture
def npz(tmp_path):
    def save(**arrays):
        np.savez_compressed(tmp_path / "data.npz", **arrays)
        return tmp_path / "data.npz"

    return save


def assert_views(data, *expected):
    for X, wanted in zip(data.views, expected, strict=True):
        assert X.dtype == np.float64
        assert_array_equal(X.toarray() if sparse.issparse(X) else X, wanted)


LAYOUTS = {
    "cell": {"X": cell(A, B), "Y": Y + 1},
    "columns": {"data": cell(A.T, B.T), "gnd": Y[:, None]},
    "each its own way": {"fea": cell(A, B.T), "gt": Y},
    "numbered": {"X2": A, "X10": B, "truth": Y, "sigma": 2.0, "centres": np.ones((3, 7))},
    "freely named": {"colour": A, "shape": B, "True_Label": Y},
    "sparse": {"X": cell(sparse.csc_array(A.T), sparse.csc_array(B.T)), "y": Y},
    "struct": {"set": {"X": cell(A, B), "label": Y}},
    "labels per view": {"X": cell(A, B), "truelabel": cell(Y, Y)},
    "label column per view": {"X": cell(A, B), "Y": np.column_stack([Y, Y])},
    "one-hot": {"X": cell(A, B), "Y": np.eye(3)[Y]},
    "signed one-hot in columns": {"X": cell(A, B), "Y": 2 * np.eye(3)[Y].T - 1},
    "one-hot beside a vector": {"M": cell(A, B), "Y": np.eye(3)[Y], "gnd": Y + 1},
    "text labels": {"X": cell(A, B), "labels": cell(*(["a", "b2", "b10"][c] for c in Y))},
    "class count beside labels": {"X": cell(A, B), "classes": 3, "y": Y},
    "a view called Y": {"X": A, "Y": B, "label": Y},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_data(mat, layout):
    data = load(mat(**LAYOUTS[layout]))
    assert_views(data, A, B)
    assert_array_equal(data.labels, Y)
    assert data.present.all()


def test_v73(tmp_path):
    path = tmp_path / "new.mat"
    with h5py.File(path, "w", userblock_size=512) as file:
        columns = sparse.csc_array(B)
        group = file.create_group("#refs#/b")
        group.attrs["MATLAB_sparse"] = N
        group["data"], group["ir"], group["jc"] = columns.data, columns.indices, columns.indptr
        references = [[file.create_dataset("#refs#/a", data=A.T).ref, group.ref]]
        file.create_dataset("X", data=references, dtype=h5py.ref_dtype)
        file["X"].attrs["MATLAB_class"] = np.bytes_("cell")
        file["Y"] = Y[None] + 1.0
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    data = load(path)
    assert_views(data, A, B)
    assert data.class_names == ("1", "2", "3")

    with h5py.File(path, "r+") as file:
        file.create_dataset("huge", shape=(10**6, 10**6), dtype="f8", compression="gzip")
    with pytest.raises(DataError, match=r"8e\+03 GB.*max_gb"):
        load(path)


def test_integers_become_floats_and_sparse_stays_sparse(mat):
    counts = np.full((N, 4), 200, dtype=np.uint8)
    data = load(mat(X=cell(counts, sparse.csc_array(B > 0)), y=Y))
    assert_views(data, counts, B > 0)
    assert isinstance(data.views[1], sparse.csr_array)


def test_a_square_view_lies_like_the_others(mat):
    assert_views(load(mat(X=cell(A.T, SQUARE.T), y=Y)), A, SQUARE)
    assert_views(load(mat(X=cell(A, SQUARE), y=Y)), A, SQUARE)


def test_an_open_orientation_is_noted_and_can_be_set(mat):
    path = mat(X=cell(B, 2 * B))
    assert any("dataset.orientation=columns" in note for note in load(path).notes)
    assert_views(load(path), B, 2 * B)
    assert_views(load(path, orientation="columns"), B.T, 2 * B.T)


def test_labels_in_another_file_settle_the_orientation(mat):
    mat("gt.mat", anything=Y)
    assert_views(load(mat(X=cell(B.T, 2 * B.T)), labels="gt.mat"), B, 2 * B)


HIDDEN = [changed(X, ~kept, np.nan) for X, kept in zip((A, B), PRESENT.T, strict=True)]
ZEROED = [np.nan_to_num(X) for X in HIDDEN]


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        ({"X": cell(*(X.T for X in HIDDEN))}, {}),
        ({"X": cell(A, B), "mask": PRESENT.T}, {}),
        ({"V1": ZEROED[0], "V2": ZEROED[1], "ind": PRESENT}, {}),
        ({"X": cell(A, B), "index": cell(*(np.flatnonzero(v) + 1 for v in PRESENT.T))}, {}),
        ({"a": A, "b": B, "W": PRESENT}, {"presence": "W"}),
        ({"X": cell(*ZEROED)}, {"zero_rows": "missing"}),
        ({"X": cell(A, B, B), "ind": PRESENT[:, [0, 1, 0]]}, {"views": ["X1", "X2"]}),
    ],
)
def test_missing_views(mat, variables, options):
    data = load(mat(**variables, y=Y), **options)
    assert_array_equal(data.present, PRESENT)
    assert_views(data, *HIDDEN)


def test_minus_one_is_a_class_if_declared_and_nan_is_unlabelled(mat):
    path = mat(X=cell(A, B), y=changed(Y - 1, 4, np.nan))
    assert load(path, unlabelled=False).class_names == ("-1", "0", "1")
    assert_array_equal(load(path, unlabelled=False).labels, changed(Y, 4, UNLABELLED))
    assert_array_equal(load(path, unlabelled=-1).labels, changed(Y - 1, 4, UNLABELLED))


@pytest.mark.parametrize("storage", [np.array, sparse.csc_array])
def test_each_cure_for_stray_cells(mat, storage):
    path = mat(X=cell(storage(changed(A, (3, 1), np.inf)), B), y=Y)
    with pytest.raises(DataError, match=r"X1' .* sample 4, column 2.*dataset\.bad_cells"):
        load(path)
    assert load(path, bad_cells="zero").views[0][3, 1] == 0
    mean = np.delete(A[:, 1], 3).mean()
    assert load(path, bad_cells="mean").views[0][3, 1] == pytest.approx(mean)
    assert np.argwhere(~load(path, bad_cells="missing").present).tolist() == [[3, 0]]
    dropped = load(path, bad_cells="drop")
    assert_views(dropped, np.delete(A, 3, axis=0), np.delete(B, 3, axis=0))
    assert dropped.ids[2:4] == ("3", "5")


KERNEL = A @ A.T
TRIPLETS = np.column_stack([*np.nonzero(B > 0), B[B > 0]])
REFUSALS = {
    "nothing but kernels": ({"K": np.dstack([KERNEL, B @ B.T]), "y": Y}, {"allow_kernels": True}),
    "kernels or graphs": ({"X": cell(sparse.csc_array(KERNEL))}, {"allow_kernels": True}),
    "multi-label": ({"X": cell(A, B), "Y": changed(np.eye(3)[Y], 0, 1)}, {"labels": False}),
    "triplets": ({"X": cell(TRIPLETS, TRIPLETS[5:]), "y": Y}, None),
    "spconvert": ({"X": TRIPLETS}, {"orientation": "rows"}),
    "permutations": ({"order": np.array([RNG.permutation(N) + 1 for _ in range(3)])}, None),
    "Several cells": ({"raw": cell(A, B), "scaled": cell(A, B)}, {"views": "raw"}),
    "training and test": ({"Xtrain": A, "Xtest": A[:7]}, {"views": "Xtrain"}),
    "W might be too": ({"X1": A, "X2": B, "W": SQUARE}, {"views": ["X1", "X2"]}),
    "same number of samples": ({"a": A, "b": B[1:]}, {"ignore": "b"}),
    "they disagree": ({"X": cell(A, B), "y": Y, "gt": np.sort(Y)}, {"labels": "gt"}),
    "differ from view to view": ({"X": cell(A, B), "y": cell(Y, Y[::-1])}, {"labels": False}),
    "each of 12 samples": ({"X": cell(A, B), "y": Y[1:]}, {"labels": False}),
    "could be them": ({"X": cell(A, B), "species": Y}, {"labels": "species"}),
    "fractions": ({"X": cell(A, B), "y": A[:, 0]}, {"labels": False}),
    "may say which views": ({"X": cell(A, B), "W": PRESENT}, {"presence": "W"}),
    "may be a view or": ({"a": A, "b": B, "W": PRESENT}, {"views": ["a", "b", "W"]}),
    "may mean missing": ({"X": cell(*HIDDEN), "mask": ~PRESENT}, {"presence": False}),
    "missing in every view: 1": ({"X": changed(A, 0, np.nan)}, {"bad_cells": "drop"}),
    "three axes": ({"X": np.dstack([A, 2 * A])}, {"views": "X"}),
    "not a real matrix": ({"a": A * 1j, "b": B}, {"views": "b"}),
    "only labels": ({"y": Y}, None),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_cause_and_the_cure_works(mat, cause):
    variables, cure = REFUSALS[cause]
    path = mat(**variables)
    with pytest.raises(DataError, match=cause) as refusal:
        load(path)
    if cure:
        assert load(path, **cure).n_samples >= N - 1
        assert f"dataset.{next(iter(cure)).replace('ignore', 'views')}" in str(refusal.value)


def test_an_orientation_for_each_variable(npz):
    path = npz(a=SQUARE, b=2 * SQUARE.T, y=Y)
    assert_views(load(path, orientation={"a": "rows", "b": "columns"}), SQUARE, 2 * SQUARE)


def test_an_ignored_name_that_matches_nothing_is_reported(npz):
    assert load(npz(a=A, b=B, y=Y), ignore="b").cautions == ()
    assert "dataset.ignore names c" in load(npz(a=A, b=B, y=Y), ignore="c").cautions[0]


def test_one_new_sample(mat, npz):
    assert_views(load(mat(X=cell(A[:1], B[:1]))), A[:1], B[:1])
    assert_views(load(mat(X1=A[:1], X2=B[:1])), A[:1], B[:1])
    assert_views(load(npz(X1=A[:1], X2=B[:1], y=Y[:1])), A[:1], B[:1])
    assert_views(load(npz(X=A[:1])), A[:1])


def test_a_view_with_one_feature(mat, npz):
    assert_views(load(mat(X=cell(A[:, :1], B), y=Y)), A[:, :1], B)
    assert_views(load(npz(X1=A[:, :1], X2=B, y=Y)), A[:, :1], B)
    assert_views(load(mat(X1=A[:, :1], X2=B, y=Y)), A[:, :1], B)


def test_npz_with_ids_and_text_labels(npz):
    names = np.array(["猫", "None", "007"])
    data = load(npz(a=A, b=B, labels=names[Y], ids=[f"s{i}".encode() for i in range(N)]))
    assert [data.class_names[code] for code in data.labels] == names[Y].tolist()
    assert data.ids[:2] == ("s0", "s1")


def test_a_vector_of_views_makes_the_data_unpaired(npz):
    data = load(npz(X=A, y=Y, pose=np.arange(N) % 2 * 45))
    assert isinstance(data, UnpairedData)
    assert (data.view_names, data.views[:3].tolist()) == (("0", "45"), [0, 1, 0])


def test_a_saved_sparse_matrix(tmp_path):
    sparse.save_npz(tmp_path / "words.npz", sparse.csr_array(B))
    assert_views(load(tmp_path / "words.npz"), B)


def test_object_arrays_are_refused_unread(npz):
    path = npz(X=A, extra=cell(A, B))
    with pytest.raises(DataError, match=r"'extra'.*object array.*numpy\.savez"):
        load(path)
    assert_views(load(path, ignore="extra"), A)


def test_sizes_are_refused_as_declared(tmp_path, mat):
    with zipfile.ZipFile(tmp_path / "big.npz", "w") as archive, archive.open("X.npy", "w") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**5)}
        np.lib.format.write_array_header_1_0(file, header)
    for path, max_gb in [
        (tmp_path / "big.npz", 8),
        (mat("zeros.mat", X=np.zeros((1000, 1000))), 0.004),
        (mat("bytes.mat", X=np.zeros((1000, 1000), dtype=np.uint8)), 0.004),
        (mat("tall.mat", X=sparse.csc_array((2 * 10**9, 3))), 8),
    ]:
        with pytest.raises(DataError, match=r"dataset\.max_gb"):
            load(path, max_gb=max_gb)


@pytest.mark.parametrize("kept", [0, 60, 128, 200, -20])
def test_files_cut_short(mat, npz, kept):
    for path in (mat(X=cell(A, B), y=Y), npz(a=A, b=B)):
        path.write_bytes(path.read_bytes()[:kept])
        with pytest.raises(DataError, match="damaged or cut short"):
            load(path)


def test_stray_bytes_after_the_last_variable_are_noted(mat):
    path = mat(X=cell(A, B), y=Y)
    path.write_bytes(path.read_bytes() + b"left over from an earlier save")
    data = load(path)
    assert_array_equal(data.labels, Y)
    assert any("bytes that are no variable" in note for note in data.notes)


RING = np.roll(np.eye(N), 1, axis=1)
LINKS = RING + RING.T
EDGES = np.argwhere(LINKS)


@pytest.mark.parametrize(
    ("variables", "names"),
    [
        ({"X": A, "adj": cell(LINKS, sparse.csc_array(LINKS))}, ("X", "adj1", "adj2")),
        ({"fea": A.T, "W": cell(LINKS, LINKS)}, ("fea", "W1", "W2")),
        ({"X": cell(A, B), "adj": cell(LINKS, LINKS)}, ("X1", "X2", "adj1", "adj2")),
        ({"X1": A, "X2": B, "adj": LINKS}, ("X1", "X2", "adj")),
        ({"feature": A, "network": LINKS, "graph": EDGES}, ("feature", "network")),
        ({"x": A, "edge_index": EDGES.T}, ("x", "edge_index")),
        ({"x": A, "edges": EDGES + 1}, ("x", "edges")),
    ],
)
def test_graphs_beside_features(mat, variables, names):
    data = load(mat(y=Y, **variables))
    assert (data.view_names, data.kinds[-1]) == (names, "graph")
    assert_array_equal(data.views[0], A)
    assert_array_equal(sparse.csr_array(data.views[-1]).toarray(), LINKS)


def test_kernels_beside_the_cell_of_views_stay_out(mat):
    assert load(mat(X=cell(A, B), K=cell(A @ A.T, B @ B.T), y=Y)).view_names == ("X1", "X2")


def test_a_one_hot_matrix_without_a_usual_name(mat):
    data = load(mat(feature=A, group=sparse.csc_array(np.eye(4)[Y])))
    assert (data.view_names, data.labels.tolist()) == (("feature",), Y.tolist())
    with pytest.raises(DataError, match=r"dataset\.labels=C"):
        load(mat(feature=A, C=np.eye(3)[Y]))


def test_a_matrix_of_another_size_is_told_which_views_fit(mat):
    with pytest.raises(DataError, match=r"dataset\.views=\[a,b\]"):
        load(mat(a=A, b=B, pairs=EDGES, y=Y))


def test_views_in_a_cell_of_structs(mat):
    data = load(mat(data=cell({"X": A, "y": Y}, {"X": B, "y": Y})))
    assert_array_equal(data.views[1], B)
    assert_array_equal(data.labels, Y)


def test_a_folder_of_arrays(tmp_path):
    for name, value in {"audio": A, "video": B.T, "y": Y, "mask": PRESENT}.items():
        np.save(tmp_path / f"{name}.npy", value)
    data = load(tmp_path)
    assert (data.view_names, data.labels.tolist()) == (("audio", "video"), Y.tolist())
    assert_array_equal(data.present, PRESENT)
    assert_array_equal(data.views[1][0], B[0])
    assert load(tmp_path, views="video", presence=False).view_names == ("video",)


def test_a_folder_of_arrays_of_several_formats(tmp_path, mat):
    mat("a.mat", X=A, y=Y)
    sparse.save_npz(tmp_path / "b.npz", sparse.csr_array(B))
    data = load(tmp_path)
    assert (data.view_names, data.labels.tolist()) == (("a", "b"), Y.tolist())
    mat("c.mat", X=cell(A, B))
    with pytest.raises(DataError, match="Give the path of one file"):
        load(tmp_path)


def test_an_array_beside_tables(tmp_path):
    np.save(tmp_path / "a.npy", A.T)
    np.savetxt(tmp_path / "b.csv", B, delimiter=",")
    assert_array_equal(np.hstack(load(tmp_path).views), np.hstack([A, B]))
