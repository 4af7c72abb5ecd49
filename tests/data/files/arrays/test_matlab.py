"""MATLAB objects, and variables that cannot be read."""

import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat

from mvsub.data.errors import DataError
from mvsub.data.files.arrays.matlab import import_matio
from mvsub.data.files.loading import load

matio = import_matio()
RNG = np.random.default_rng(0)
A, B = RNG.normal(size=(4, 3)), RNG.normal(size=(4, 5))
NAMES = ["cat", "", "猫", "cat"]
CATEGORICAL = pd.Categorical([name or None for name in NAMES], categories=["unused", "猫", "cat"])
STRING = np.array([[name or np.nan] for name in NAMES], np.dtypes.StringDType(na_object=np.nan))


def cell(*members):
    array = np.empty((1, len(members)), dtype=object)
    for index, member in enumerate(members):
        array[0, index] = member
    return array


def struct(**fields):
    array = np.empty((1, 1), dtype=[(name, object) for name in fields])
    for name, value in fields.items():
        array[name][0, 0] = value
    return array


def names(data):
    return [data.class_names[code] if code >= 0 else "" for code in data.labels]


@pytest.fixture(params=["v7", "v7.3"])
def mat(request, tmp_path):
    def save(name="data.mat", /, **variables):
        matio.save_to_mat(tmp_path / name, variables, version=request.param)
        return tmp_path / name

    return save


LAYOUTS = {
    "categorical": {"X": cell(A, B), "y": CATEGORICAL},
    "string": {"X1": A, "X2": sparse.csc_array(B), "labels": STRING},
    "in a struct": {"data": struct(X=cell(A.T, B.T), gnd=CATEGORICAL)},
    "one for each view": {"X": cell(A, B), "Y": cell(STRING, STRING)},
    "in a table": {"X": cell(A, B), "T": pd.DataFrame({"age": A[:, 0], "label": CATEGORICAL})},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_labels_in_objects(mat, layout):
    data = load(mat(**LAYOUTS[layout]))
    assert names(data) == NAMES
    for X, wanted in zip(data.views, (A, B), strict=True):
        assert_array_equal(sparse.csr_array(X).toarray(), wanted)


def test_a_file_of_labels_with_an_unusual_name(mat):
    assert names(load(mat(X=cell(A, B)), labels=mat("l.mat", species=CATEGORICAL))) == NAMES
    with pytest.raises(DataError, match=r"dataset\.labels=species"):
        load(mat(X=cell(A, B), species=CATEGORICAL))


def test_another_object_matters_only_if_it_is_asked_for(mat):
    path = mat(
        X=cell(A, B),
        y=STRING,
        net=matio.utils.matclass.MatlabOpaque({"depth": np.ones((1, 1))}, "Network"),
    )
    assert "net (damaged, or an object" in load(path).cautions[0]
    with pytest.raises(DataError, match="only MATLAB can read"):
        load(path, labels="net")


@pytest.mark.slow
@pytest.mark.parametrize("version", ["v7", "v73"])
@pytest.mark.parametrize(
    ("file", "variable", "expected"),
    [
        ("tables", "cat_missing", ["cat", "", "dog", "mouse"]),
        ("tables", "cat_string", ["spring", "summer", "autumn", "winter"]),
        ("string", "string_scalar", ["Hello"]),
    ],
)
def test_objects_that_matlab_wrote(sample_file, tmp_path, version, file, variable, expected):
    np.savez(tmp_path / "data.npz", X=B[: len(expected)])
    labels = sample_file(f"matlab_objects/test_{file}_{version}.mat")
    assert names(load(tmp_path / "data.npz", labels=labels, label_name=variable)) == expected


def with_damage(path, name, **variables):
    """A v7 file in which the named variable's values, but not its header, are overwritten."""
    savemat(path, {name: variables.pop(name)}, do_compression=True)
    first = bytearray(path.read_bytes())
    first[-24:] = bytes(24)
    savemat(path, variables, do_compression=True)
    path.write_bytes(first + path.read_bytes()[128:])
    return path


def test_a_damaged_variable_that_is_no_view_is_passed_over(tmp_path):
    junk = RNG.normal(size=(200, 200))
    data = load(with_damage(tmp_path / "d.mat", "junk", junk=junk, X=cell(A, B), y=[1, 2, 1, 2]))
    assert (len(data.views), names(data)) == (2, ["1", "2", "1", "2"])
    assert "junk (damaged" in data.cautions[0]


def test_a_damaged_view_is_refused_unless_it_is_left_out(tmp_path):
    path = with_damage(tmp_path / "d.mat", "hog", hog=RNG.normal(size=(4, 9000)), gist=A, lbp=B)
    with pytest.raises(DataError, match=r"variable hog.*damaged"):
        load(path)
    assert len(load(path, ignore="hog").views) == len(load(path, views=["gist", "lbp"]).views) == 2


def test_a_variable_of_v73_that_the_reader_cannot_convert(tmp_path):
    matio.save_to_mat(tmp_path / "d.mat", {"X": cell(A, B)}, version="v7.3")
    with h5py.File(tmp_path / "d.mat", "a") as file:
        file["pages"] = np.full((2, 3, 4), 65, dtype=np.uint16)
        file["pages"].attrs["MATLAB_class"] = np.bytes_("char")
    assert len(load(tmp_path / "d.mat").views) == 2
