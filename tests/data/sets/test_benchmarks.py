import numpy as np
import pytest
from scipy import sparse

from mvsub import DataError, load_dataset


@pytest.mark.parametrize(
    ("name", "widths"),
    [
        ("msrcv1", {"CM": 24, "HOG": 576, "GIST": 512, "LBP": 256, "CENTRIST": 254}),
        ("hw", {"PIX": 240, "FOU": 76, "FAC": 216, "ZER": 47, "KAR": 64, "MOR": 6}),
        ("bbcsport", {"segment1": 3183, "segment2": 3203}),
    ],
)
def test_each_name_goes_with_the_view_of_its_width(data_dir_with, name, widths):
    data = load_dataset(name, data_dir_with(name))
    assert data.view_names == tuple(widths)
    assert [X.shape for X in data.views] == [(data.n_samples, d) for d in widths.values()]
    form = sparse.csr_array if name == "bbcsport" else np.ndarray
    assert all(isinstance(X, form) and X.dtype == np.float64 for X in data.views)


def test_views_are_selected_by_name(data_dir_with):
    folder = data_dir_with("msrcv1")
    assert [X.shape[1] for X in load_dataset("msrcv1", folder, ["LBP", "cm"]).views] == [256, 24]
    assert load_dataset("msrcv1", folder, "HOG").view_names == ("HOG",)
    with pytest.raises(DataError, match="no view 'SIFT'"):
        load_dataset("msrcv1", folder, ["SIFT"])


def test_another_file_of_the_same_name_is_refused(tmp_path):
    (tmp_path / "msrcv1").mkdir()
    (tmp_path / "msrcv1/MSRC.mat").write_bytes(b"<html>")
    with pytest.raises(DataError, match="another version of MSRCv1"):
        load_dataset("msrcv1", tmp_path)


def test_empty_documents_are_data_and_only_declared_caveats_are_noted(data_dir_with):
    data = load_dataset("webkb", data_dir_with("webkb"))
    assert [np.count_nonzero(X.sum(axis=1) == 0) for X in data.views] == [5, 5]
    assert (data.present.all(), len(data.notes), data.cautions) == (True, 1, ())
