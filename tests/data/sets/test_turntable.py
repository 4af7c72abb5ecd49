import shutil

import numpy as np
import pytest
from PIL import Image

from mvsub.data.catalogue import find_set
from mvsub.data.errors import DataError
from mvsub.data.sets import turntable
from mvsub.data.sets.turntable import read_images

COIL100, ALOI100 = find_set("coil100").source, find_set("aloi100").source
load_coil100, load_aloi100 = find_set("coil100").load, find_set("aloi100").load
OBJECTS, ANGLES = np.repeat([1, 2], 72), np.tile(range(0, 360, 5), 2)
GREYS = (100 * (OBJECTS - 1) + ANGLES // 5).astype(np.uint8)
IMAGES = np.tile(GREYS[:, None, None], (1, 64, 64))
PREPARED = {"images": IMAGES, "object": OBJECTS, "angle": ANGLES}


@pytest.fixture
def _two_objects(monkeypatch):
    monkeypatch.setattr(turntable, "OBJECTS", range(1, 3))


def save_prepared(data_dir, **arrays):
    (data_dir / "coil100").mkdir()
    np.savez(data_dir / "coil100/coil100_64x64_grey.npz", **arrays)


def assert_two_objects(data):
    np.testing.assert_array_equal(data.X, IMAGES.reshape(144, -1), strict=True)
    np.testing.assert_array_equal(data.labels, OBJECTS - 1)
    np.testing.assert_array_equal(data.views, np.tile(np.repeat(range(4), 18), 2))
    assert (data.view_names, data.ids[90]) == (("v1", "v2", "v3", "v4"), "2/90")


@pytest.mark.usefixtures("_two_objects")
@pytest.mark.parametrize(
    ("source", "load", "name", "form"),
    [
        (COIL100, load_coil100, "coil-100/obj{0}__{1}.png", "zip"),
        (COIL100, load_coil100, "obj{0}__{1}.png", "folder"),
        (ALOI100, load_aloi100, "grey4/{0}/{0}_r{1}.png", "tar"),
        (ALOI100, load_aloi100, "{0}/{0}_r{1}.png", "folder"),
    ],
)
def test_originals_are_resized_and_cut_into_quarter_turns(tmp_path, source, load, name, form):
    folder = tmp_path / (source.name if form == "folder" else "unpacked")
    beyond_the_set = [(101, 0, 0), (1000, 0, 0)]
    for item, angle, grey in [*zip(OBJECTS, ANGLES, GREYS, strict=True), *beyond_the_set]:
        path = folder / name.format(item, angle)
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (12, 9), (int(grey),) * 3).save(path)
    if form != "folder":
        shutil.make_archive(
            str((tmp_path / source.name / source.filename).with_suffix("")), form, folder
        )
    assert_two_objects(load(tmp_path))


@pytest.mark.usefixtures("_two_objects")
def test_the_prepared_form_may_be_in_any_order(tmp_path):
    save_prepared(tmp_path, **{name: array[::-1] for name, array in PREPARED.items()})
    assert_two_objects(load_coil100(tmp_path))


@pytest.mark.usefixtures("_two_objects")
@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (PREPARED | {"angle": np.where(ANGLES == 10, 5, ANGLES)}, "Object 1 at 10° is the first"),
        (PREPARED | {"images": IMAGES / 255}, "float64"),
        (PREPARED | {"images": IMAGES[:, :32]}, r"\(144, 32, 64\)"),
        (PREPARED | {"object": OBJECTS[1:]}, r"\(143,\)"),
        (PREPARED | {"object": OBJECTS.astype(object)}, "cannot be read"),
        ({"images": IMAGES}, "cannot be read"),
    ],
)
def test_a_faulty_prepared_file_is_refused(tmp_path, arrays, message):
    save_prepared(tmp_path, **arrays)
    with pytest.raises(DataError, match=message):
        load_coil100(tmp_path)


def test_a_partial_set_is_not_called_coil_100(tmp_path):
    save_prepared(tmp_path, **PREPARED)
    with pytest.raises(DataError, match="is not COIL-100: it holds 144 images of 2 objects"):
        load_coil100(tmp_path)


def test_the_aloi_sample_is_read_but_not_called_aloi_100(tmp_path, sample_file):
    sample = sample_file("aloi_view_six_objects.tar")
    arrays = read_images(ALOI100, sample)
    assert arrays["images"].shape == (216, 64, 64)
    np.testing.assert_array_equal(arrays["object"], np.repeat([7, 9, 96], 72))  # 3 are above 100
    (tmp_path / "aloi100").mkdir()
    shutil.copy(sample, tmp_path / "aloi100")
    with pytest.raises(DataError, match="is not ALOI-100: it holds 216 images of 3 objects"):
        load_aloi100(tmp_path)


def test_coil_originals_give_the_prepared_pixels(sample_file, data_dir_with):
    images = read_images(COIL100, sample_file("coil-100_two_objects.zip"))["images"]
    whole = load_coil100(data_dir_with("coil100"))
    np.testing.assert_array_equal(images.reshape(144, -1), whole.X[:144])
