import numpy as np
import pytest
from scipy.io import loadmat, savemat

from mvsub.data.catalogue import find_set, load_dataset
from mvsub.data.errors import DataError

YALE = find_set("yale").source
INTENSITY, LBP, GABOR = (
    np.random.default_rng(100).integers(256, size=(165, width), dtype=np.uint8)
    for width in (4096, 3304, 6750)
)
LABELS = np.repeat(range(1, 16), 11)


def save_features(data_dir, views, labels):
    cell = np.empty(len(views), dtype=object)
    for index, X in enumerate(views):
        cell[index] = X
    (data_dir / "yale").mkdir()
    savemat(data_dir / "yale/yale_mtv.mat", {"X": cell, "gt": labels})


def test_a_users_features_are_preferred_and_named_by_their_width(tmp_path):
    save_features(tmp_path, [GABOR.T, INTENSITY, LBP.T], LABELS)
    (tmp_path / "yale/Yale_64x64.mat").touch()
    data = load_dataset("yale", tmp_path)
    assert data.view_names == ("intensity", "LBP", "Gabor")
    for X, expected in zip(data.views, (INTENSITY, LBP, GABOR), strict=True):
        np.testing.assert_array_equal(X, expected.astype(float), strict=True)
    np.testing.assert_array_equal(data.labels, LABELS - 1)
    assert "yale_mtv.mat" in data.notes[0]


@pytest.mark.parametrize(
    ("views", "labels", "message"),
    [
        ([INTENSITY, LBP], LABELS, r"holds 15 in \[\(165, 4096\), \(165, 3304\)\]"),
        ([INTENSITY, LBP[:, :100], GABOR], LABELS, r"\(165, 100\)"),
        ([INTENSITY, LBP * np.nan, GABOR], LABELS, "not finite"),
        ([INTENSITY, LBP, GABOR], LABELS[1:], "cannot stand for Yale.*164"),
        ([INTENSITY, LBP, GABOR], LABELS // 2, "should hold 15 classes"),
    ],
)
def test_another_kind_of_feature_file_is_refused(tmp_path, views, labels, message):
    save_features(tmp_path, views, labels)
    with pytest.raises(DataError, match=message):
        load_dataset("yale", tmp_path)


@pytest.mark.slow
@pytest.mark.usefixtures("cache_folder")
def test_extracted_views_are_the_same_from_the_cache_and_say_whose_they_are(data_dir_with):
    folder = data_dir_with("yale")
    if (path := YALE.find(folder)).name != YALE.filename:
        pytest.skip("the data folder holds a feature file")
    data = load_dataset("yale", folder)
    assert [X.shape for X in data.views] == [(165, 4096), (165, 3304), (165, 6750)]
    upright = loadmat(path)["fea"][:, 7].reshape(64, 64, order="F")
    np.testing.assert_array_equal(data.views[0][7], upright.ravel())
    assert "mvsub's own" in data.notes[0]
    assert load_dataset("yale", folder).checksum == data.checksum
    assert load_dataset("yale", folder, views=["gabor", "LBP"]).view_names == ("Gabor", "LBP")
