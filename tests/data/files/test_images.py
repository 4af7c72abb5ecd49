import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import ExifTags, Image

from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

PIXELS = np.arange(6, dtype=np.uint8).reshape(2, 3)


@pytest.fixture
def save(tmp_path):
    def save(name, pixels=PIXELS, **options):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(tmp_path / name, **options)
        return tmp_path

    return save


def test_view_class_image(save):
    save("侧面/s10/a.PNG", PIXELS + 20)
    save("front/s10/a.bmp", PIXELS + 10)
    save("front/new.pgm", PIXELS + 30)
    root = save("front/s2/a.png")
    (root / "front/s2/._a.png").write_bytes(b"")
    data = load(root)
    assert data.ids == ("front/new.pgm", "front/s2/a.png", "front/s10/a.bmp", "侧面/s10/a.PNG")
    assert_array_equal(data.X, PIXELS.ravel() + np.array([[30], [0], [10], [20]]))
    assert (data.class_names, data.labels.tolist()) == (("s2", "s10"), [-1, 0, 1, 1])
    assert (data.view_names, data.views.tolist()) == (("front", "侧面"), [0, 0, 0, 1])
    assert (data.X.dtype, data.value_range) == (np.uint8, (0, 255))
    assert load(root, views="侧面").ids == ("侧面/s10/a.PNG",)
    assert load(root, labels=False).labels is None


def test_new_images_need_no_labels_or_views(save):
    root = save("left/a.png")
    assert (load(root).view_names, load(root).labels) == (("left",), None)
    assert load(root, levels="class").class_names == ("left",)
    for path in (root / "left", root / "left/a.png"):
        assert_array_equal(load(path).X, [PIXELS.ravel()])


def test_levels_the_other_way_round(save):
    data = load(save("ann/left/a.png"), levels=["class", "view"])
    assert (data.class_names, data.view_names) == (("ann",), ("left",))


def test_labels_from_a_file(save):
    save("left/a.png")
    root = save("left/b.png")
    (root / "labels.csv").write_text("file,label\nleft/b.png,ann\nleft/a.png,bo\n")
    assert load(root).labels.tolist() == [1, 0]


def test_colour(save):
    root = save("v/c/a.png", np.full((1, 1, 3), [255, 0, 0], dtype=np.uint8))
    assert load(root).X.tolist() == [[76]]
    assert load(root, colour=True).X.tolist() == [[255, 0, 0]]


def test_sixteen_bits_are_not_clipped(save):
    data = load(save("v/c/a.png", PIXELS.astype(np.uint16) * 10000))
    assert (data.X.max(), data.value_range) == (50000, (0, 65535))
    with pytest.raises(DataError, match="one depth"):
        load(save("v/c/b.png"))


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_a_sideways_photograph_is_turned_upright(save, name):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert_array_equal(load(save(name, np.rot90(PIXELS), exif=exif)).X, [PIXELS.ravel()])


def test_sizes_must_agree_or_be_set(save):
    save("v/c/a.png")
    root = save("v/c/b.png", np.full((8, 8), 9, dtype=np.uint8))
    with pytest.raises(DataError, match=r"a\.png is 3×2.*b\.png is 8×8.*image_size"):
        load(root)
    assert_array_equal(load(root, image_size=[3, 2]).X, [PIXELS.ravel(), [9] * 6])
    with pytest.raises(DataError, match="max_gb"):
        load(root, image_size=10**5)


@pytest.mark.parametrize(
    ("name", "cause", "ignore"),
    [
        ("v/c/b.png", "cannot be read as an image", "b.png"),
        ("v/c/more/b.png", "lies deeper", "more"),
        ("b.png", "in no view's folder", "b.png"),
        ("sizes.csv", "both tables", "sizes.csv"),
    ],
)
def test_refusals_and_their_cure(save, name, cause, ignore):
    root = save("v/c/a.png")
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).write_text("something else")
    with pytest.raises(DataError, match=cause):
        load(root)
    assert load(root, ignore=ignore).ids == ("v/c/a.png",)
