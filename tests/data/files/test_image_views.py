import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from mvsub import load
from mvsub.data.errors import DataError
from mvsub.data.features import descriptors, dinov2, extraction

ALL = ["pixels", "lbp", "hog", "gabor", "colour"]
STRIPES = np.tile(np.repeat(np.array([0, 255], dtype=np.uint8), 3), (64, 11))[:, :64]


@pytest.fixture
def save(tmp_path, cache_folder):
    def save(name, pixels=STRIPES):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(tmp_path / name)
        return tmp_path

    return save


@pytest.fixture
def decoded(monkeypatch):
    """The names of the images that were decoded."""
    names, decode = [], extraction.upright_image

    def spy(path, request):
        names.append(path.name)
        return decode(path, request)

    monkeypatch.setattr(extraction, "upright_image", spy)
    return names


def test_class_folders_are_labels_and_features_are_views(save):
    save("cat/a.png")
    save("dog/b.jpg", np.zeros((9, 30, 3), dtype=np.uint8))
    root = save("c.png", STRIPES.T)
    (root / "weights.csv").write_text("file,weight\nc.png,3\n")
    data = load(root, features=ALL)
    assert data.view_names == tuple(ALL)
    assert [X.shape for X in data.views] == [(3, d) for d in (1024, 944, 1764, 288, 128)]
    assert data.ids == ("c.png", "cat/a.png", "dog/b.jpg")
    assert (data.class_names, data.labels.tolist()) == (("cat", "dog"), [-1, 0, 1])
    assert load(root, features=["HOG", "color"], views="colour").view_names == ("colour",)
    for X, alone in zip(data.views, load(root / "c.png", features=ALL).views, strict=True):
        assert_array_equal(X[:1], alone)


def test_a_flat_folder_with_a_file_of_labels(save):
    save("a.png")
    root = save("b.png")
    assert load(root, features="hog").labels is None
    (root / "labels.csv").write_text("file,label\nb.png,ann\na.png,bo\n")
    assert load(root, features="hog", views="hog").labels.tolist() == [1, 0]


def test_one_picture_in_any_form_has_one_description(save):
    save("a.png")
    save("b.png", STRIPES.astype(np.uint16) * 257)
    save("c.png", np.dstack([STRIPES] * 3))
    root = save("d.png", np.dstack([0 * STRIPES] * 3 + [255 - STRIPES]))
    for X in load(root, features=ALL, image_size=64).views:
        assert_allclose(X, X[[0, 0, 0, 0]], atol=1e-6)


def test_descriptors_see_what_they_should():
    upright = np.dstack([STRIPES / 255] * 3)
    for picture, angle in ((upright, 0), (upright.transpose(1, 0, 2), 90)):
        responses = descriptors.gabor(picture).reshape(18, 16).mean(axis=1)
        assert responses.argmax() == 6 + angle // 30  # the second wavelength is 6
        gradients = descriptors.oriented_gradients(picture).reshape(-1, 9).sum(axis=0)
        assert gradients.argmax() == angle // 20
    assert_allclose((descriptors.lbp(upright).reshape(16, 59) ** 2).sum(axis=1), 1)
    green = descriptors.colour_histogram(np.tile([0.0, 1, 0], (64, 64, 1)))
    assert green.reshape(8, 4, 4)[2, 3, 3] == 1


def test_only_new_and_changed_images_are_decoded(save, decoded):
    save("a.bmp")
    root = save("b.bmp", STRIPES.T)
    first = load(root, features=ALL)
    assert load(root, features=ALL).checksum == first.checksum
    assert decoded == ["a.bmp", "b.bmp"]

    before = (root / "a.bmp").stat()
    save("a.bmp", 255 - STRIPES)
    os.utime(root / "a.bmp", ns=(before.st_atime_ns, before.st_mtime_ns))
    (root / "b.bmp").rename(root / "0.bmp")
    pixels = load(root, features=ALL).views[0]
    assert decoded[2:] == ["a.bmp"]
    assert_allclose(pixels, [first.views[0][1], 1 - first.views[0][0]], atol=0.01)


def test_settings_and_damage_renew_the_cache(save, cache_folder):
    root = save("a.png")
    first = load(root, features="pixels")
    assert load(root, features="pixels", image_size=[4, 2]).views[0].shape == (1, 8)
    assert load(root, features="pixels", colour=True).views[0].shape == (1, 3072)
    for path in cache_folder.rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:99])
    assert load(root, features="pixels").checksum == first.checksum


def test_work_before_a_broken_image_is_kept(save, decoded):
    root = save("a.png")
    (root / "b.png").write_text("no image")
    with pytest.raises(DataError, match=r"b\.png cannot be read as an image"):
        load(root, features="hog")
    assert load(root, features="hog", ignore="b.png").ids == ("a.png",)
    assert decoded == ["a.png", "b.png"]


def test_a_terminal_shows_progress(save, monkeypatch, capsys):
    load(root := save("a.png"), features="hog")
    assert not capsys.readouterr().err
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    load(root, features="lbp")
    assert "Describing images" in capsys.readouterr().err


def test_refusals(save, monkeypatch):
    root = save("a.png")
    with pytest.raises(DataError, match="'pixels', 'lbp'"):
        load(root, features="sift")
    with pytest.raises(DataError, match="max_gb"):
        load(root, features="hog", max_gb=1e-6)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(DataError, match=r"\[dinov2\]"):
        load(root, features="dinov2")


def test_the_pretrained_network(save):
    for module in ("torch", "transformers"):
        pytest.importorskip(module, reason="the dinov2 extra is not installed")
    from huggingface_hub import try_to_load_from_cache
    from skimage.data import astronaut, coffee

    if not try_to_load_from_cache(dinov2.MODEL, "model.safetensors", revision=dinov2.REVISION):
        pytest.skip("the network is absent; run `hf download facebook/dinov2-small`")
    save("a.png", astronaut())
    save("b.png", astronaut()[60:, ::-1])
    [X] = load(save("c.png", coffee()), features="dinov2").views
    likeness = np.corrcoef(X)[0]
    assert X.shape == (3, 384)
    assert likeness[1] > 0.8 > 0.3 > likeness[2]


def test_the_network_is_fetched_at_its_pinned_revision(monkeypatch, tmp_path):
    asked = []

    def download(model, name, revision):
        asked.append(revision)
        return tmp_path / name

    hub = SimpleNamespace(hf_hub_download=download, try_to_load_from_cache=lambda *_, **__: None)
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub)
    monkeypatch.setattr(dinov2, "find_spec", bool)
    monkeypatch.delenv("MVSUB_OFFLINE", raising=False)
    dinov2.Dinov2()
    assert asked == ["ed25f3a31f01632728cabb09d1542f84ab7b0056"] * 2
