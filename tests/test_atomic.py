import errno
import os

import pytest

from mvsub.atomic import write_together


def test_a_failure_on_the_second_file_keeps_both_old_files_and_names_it(tmp_path, monkeypatch):
    first, second = tmp_path / "a.csv", tmp_path / "b.mvsub"
    write_together({first: b"old", second: b"old"})
    room = iter([True, False])

    def fill_up(descriptor):
        if not next(room):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(OSError, match=r"No space left on device.*b\.mvsub"):
        write_together({first: b"new", second: b"new"})
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {
        first: b"old",
        second: b"old",
    }
