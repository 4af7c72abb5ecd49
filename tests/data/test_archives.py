import re
import shutil
from pathlib import Path

import pytest

from mvsub.data import archives
from mvsub.data.errors import DataError

PATTERN = re.compile(r"(?:^|/)(\d+)/(\d+)\.jpg$")
MEMBERS = [((1, 2), b"a"), ((1, 10), b"b"), ((10, 1), b"c")]


@pytest.fixture
def folder(tmp_path):
    files = {f"top/{a}/{b}.jpg": content for (a, b), content in MEMBERS}
    for name, content in (files | {"top/notes.txt": b"", "__MACOSX/1/._2.jpg": b"x"}).items():
        path = tmp_path / "set" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return tmp_path / "set"


def packed(folder, form):
    return folder if form == "folder" else Path(shutil.make_archive(str(folder), form, folder))


@pytest.mark.parametrize("form", ["folder", "zip", "tar", "gztar"])
def test_members_come_in_numeric_order_and_nothing_is_extracted(folder, form):
    path = packed(folder, form)
    before = set(folder.parent.rglob("*"))
    assert list(archives.read_members(path, PATTERN).items()) == MEMBERS
    assert set(folder.parent.rglob("*")) == before


def test_a_folder_linked_into_place_is_read(folder, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/link").symlink_to(folder)
    assert list(archives.read_members(tmp_path / "data", PATTERN).items()) == MEMBERS


@pytest.mark.parametrize("form", ["zip", "tar", "gztar"])
def test_an_archive_cut_short_is_refused(folder, form):
    path = packed(folder, form)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(DataError, match="cannot be read"):
        archives.read_members(path, PATTERN)


def test_a_second_copy_is_accepted_only_if_it_is_the_same(folder):
    shutil.copytree(folder / "top", folder / "copy")
    assert list(archives.read_members(folder, PATTERN).items()) == MEMBERS
    (folder / "copy/1/2.jpg").write_bytes(b"other")
    with pytest.raises(DataError, match=r"two different versions of .*1/2\.jpg"):
        archives.read_members(folder, PATTERN)


def test_an_oversized_member_is_refused(folder, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBER_BYTES", 10)
    (folder / "top/1/2.jpg").write_bytes(bytes(11))
    with pytest.raises(DataError, match="far larger"):
        archives.read_members(packed(folder, "zip"), PATTERN)


def test_a_folders_digest_follows_its_images_alone(folder):
    digests = [archives.content_digest(folder, PATTERN)]
    (folder / "top/notes.txt").write_text("changed")
    assert archives.content_digest(folder, PATTERN) == digests[0]
    (folder / "top/1/2.jpg").write_bytes(b"z")
    digests.append(archives.content_digest(folder, PATTERN))
    (folder / "top/1/2.jpg").rename(folder / "top/1/3.jpg")
    digests.append(archives.content_digest(folder, PATTERN))
    assert len(set(digests)) == 3


def test_bytes_that_are_no_image_are_named():
    with pytest.raises(DataError, match="Object 3 is not a readable image"):
        archives.decode_grey(b"<html>", 8, "Object 3")
