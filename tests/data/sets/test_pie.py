import hashlib
import io
import shutil

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from mvsub.data.catalogue import find_set, load_dataset
from mvsub.data.errors import DataError
from mvsub.data.sets import pie

IMAGES = np.random.default_rng(100).integers(256, size=(68, 32, 32), dtype=np.uint8)
FEA = np.array([image.ravel(order="F") for image in IMAGES], dtype=float)
GND = np.arange(1, 69)[:, None]


@pytest.fixture
def pose_folder(tmp_path):
    (tmp_path / "cmu_pie").mkdir()
    for name in pie.POSE_FILES:
        savemat(tmp_path / "cmu_pie" / name, {"fea": FEA, "gnd": GND})
    return tmp_path / "cmu_pie"


@pytest.fixture
def jpeg_folder(tmp_path, monkeypatch):
    """One subject, standing in for the whole set; image n has the grey level n."""
    folder = tmp_path / "cmu_pie/repository-06b85b2/PIE/1"
    folder.mkdir(parents=True)
    digest = hashlib.sha256()
    for number in range(1, 171):
        Image.new("L", (32, 32), number).save(jpeg := io.BytesIO(), "JPEG", quality=100)
        (folder / f"{number}.jpg").write_bytes(jpeg.getvalue())
        digest.update(jpeg.getvalue())
    monkeypatch.setattr(pie, "N_SUBJECTS", 1)
    monkeypatch.setattr(pie, "JPEG_SHA256", digest.hexdigest())
    return folder


def test_file_order_gives_the_known_size_of_each_pose():
    poses = np.concatenate([pie.poses_in_file_order(subject) for subject in range(1, 69)])
    assert np.bincount(poses).tolist() == [3332, 1629, 1632, 3329, 1632]


@pytest.mark.parametrize("form", ["folder", "zip", "gztar"])
def test_each_form_of_the_jpegs_gives_the_same_data(jpeg_folder, tmp_path, form):
    if form != "folder":
        shutil.make_archive(
            str(tmp_path / "cmu_pie/any name"), form, jpeg_folder.parents[2], "repository-06b85b2"
        )
        shutil.rmtree(jpeg_folder.parents[1])
    data = load_dataset("cmu_pie", tmp_path)
    np.testing.assert_array_equal(data.X[:, 0], np.arange(1, 171))
    pose = {name: data.view_names[view] for name, view in zip(data.ids, data.views, strict=True)}
    firsts = [pose[f"1/{number}"] for number in (2, 16, 37, 58, 79, 100, 121, 143, 165, 168)]
    assert firsts == ["C07", "C05", "C07", "C09", "C27", "C29", "C05", "C27", "C05", "C27"]
    assert any("JPEG" in note for note in data.notes)


def test_a_changed_or_absent_jpeg_is_noticed_despite_the_cache(jpeg_folder, tmp_path):
    load_dataset("cmu_pie", tmp_path)
    shutil.copy(jpeg_folder / "8.jpg", jpeg_folder / "7.jpg")
    with pytest.raises(DataError, match="damaged"):
        load_dataset("cmu_pie", tmp_path)
    (jpeg_folder / "7.jpg").unlink()
    with pytest.raises(DataError, match=r"169 images .* PIE/1/7\.jpg is absent"):
        load_dataset("cmu_pie", tmp_path)


def test_pose_files_are_preferred_and_turned_upright(pose_folder):
    (pose_folder / "PIE.tar.gz").touch()
    savemat(pose_folder / "PIE07.mat", {"fea": FEA.T, "gnd": GND})
    data = load_dataset("cmu_pie", pose_folder.parent)
    np.testing.assert_array_equal(data.X, np.tile(IMAGES.reshape(68, -1), (5, 1)), strict=True)
    np.testing.assert_array_equal(data.views, np.repeat(range(5), 68))
    np.testing.assert_array_equal(data.labels, np.tile(range(68), 5))
    assert data.value_range == (0, 255)
    assert "PIE05.mat holds 68 images, where the usual file has 3332." in data.notes


def test_pose_files_may_run_from_zero_to_one(pose_folder):
    for name in pie.POSE_FILES:
        savemat(pose_folder / name, {"fea": FEA / 255, "gnd": GND})
    data = load_dataset("cmu_pie", pose_folder.parent)
    assert data.value_range == (0, 1)
    np.testing.assert_array_equal(data.X[0], IMAGES[0].ravel() / 255)


def test_absent_pose_files_are_named(pose_folder):
    (pose_folder / "PIE05.mat").unlink()
    (pose_folder / "PIE27.mat").unlink()
    with pytest.raises(DataError, match=r"Add PIE05\.mat, PIE27\.mat, or"):
        load_dataset("cmu_pie", pose_folder.parent)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"X": FEA, "gnd": GND}, "variables fea and gnd, but holds X, gnd"),
        ({"fea": FEA[:, :900], "gnd": GND}, r"\(68, 900\)"),
        ({"fea": FEA, "gnd": "text"}, "n subject numbers"),
        ({"fea": FEA[:10], "gnd": GND[:10]}, "has 10, numbered 1 to 10"),
        ({"fea": FEA - 128, "gnd": GND}, "runs from -128"),
        ({"fea": FEA * np.nan, "gnd": GND}, "runs from nan"),
        ({"fea": FEA / 255, "gnd": GND}, "one scale"),
    ],
)
def test_a_pose_file_that_is_something_else_is_refused(pose_folder, variables, message):
    savemat(pose_folder / "PIE09.mat", variables)
    with pytest.raises(DataError, match=message):
        load_dataset("cmu_pie", pose_folder.parent)


@pytest.mark.slow
def test_the_real_jpegs_are_the_lossless_crops_in_the_same_order(data_dir_with, sample_file):
    images, subjects = pie.read_pose_file(sample_file("PIE_32x32_first10subjects.mat"))
    data = load_dataset("cmu_pie", data_dir_with("cmu_pie"))
    if find_set("cmu_pie").path(data_dir_with("cmu_pie")).name in pie.POSE_FILES:
        pytest.skip("the data folder holds the lossless files")
    np.testing.assert_array_equal(data.labels[:1700] + 1, subjects)
    error = data.X[:1700].astype(float) - images.reshape(1700, -1)
    assert np.sqrt(np.mean(error**2)) == pytest.approx(4.9, abs=0.05)
