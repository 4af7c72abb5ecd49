import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest

from mvsub.data.cache import cached_arrays

pytestmark = pytest.mark.usefixtures("cache_folder")

ARRAYS = {"images": np.arange(20, dtype=np.uint8).reshape(4, 5), "labels": np.array([1.5, 2.5])}


def assert_right(arrays):
    assert list(arrays) == list(ARRAYS)
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)


def test_arrays_are_built_once_per_version_and_digest():
    build = Mock(return_value=ARRAYS)
    calls = []
    for version, digest in [(1, "a"), (1, "a"), (1, "b"), (2, "a"), (1, "a")]:
        assert_right(cached_arrays("set", version, digest, build))
        calls.append(build.call_count)
    assert calls == [1, 1, 2, 3, 3]


def test_no_damaged_byte_or_cut_changes_the_result(cache_folder):
    cached_arrays("set", 1, "a", lambda: ARRAYS)
    [path] = cache_folder.rglob("*.npz")
    sound = path.read_bytes()
    for at in range(0, len(sound), 11):
        for damaged in (sound[:at], sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :]):
            path.write_bytes(damaged)
            assert_right(cached_arrays("set", 1, "a", lambda: ARRAYS))


def test_a_damaged_file_is_replaced(cache_folder):
    build = Mock(return_value=ARRAYS)
    cached_arrays("set", 1, "a", build)
    next(cache_folder.rglob("*.npz")).write_bytes(b"rubbish")
    for _ in range(2):
        assert_right(cached_arrays("set", 1, "a", build))
    assert build.call_count == 2


def test_pickled_content_is_not_loaded(cache_folder):
    cached_arrays("set", 1, "a", lambda: ARRAYS)
    [path] = cache_folder.rglob("*.npz")
    np.savez(path, _contents=["images"], images=np.array([{}], dtype=object))
    assert_right(cached_arrays("set", 1, "a", lambda: ARRAYS))


def test_an_unwritable_cache_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MVSUB_CACHE_DIR", str(tmp_path / "file"))
    assert_right(cached_arrays("set", 1, "a", lambda: ARRAYS))


def test_a_failed_build_is_not_swallowed(cache_folder):
    with pytest.raises(OSError, match="no source"):
        cached_arrays("set", 1, "a", Mock(side_effect=OSError("no source")))
    assert not list(cache_folder.iterdir())


def test_simultaneous_writers_leave_one_sound_file(cache_folder):
    everyone_missed = threading.Barrier(4)

    def build():
        everyone_missed.wait(timeout=60)
        return ARRAYS

    with ThreadPoolExecutor(4) as pool:
        for arrays in pool.map(lambda _: cached_arrays("set", 1, "a", build), range(4)):
            assert_right(arrays)
    assert len(list((cache_folder / "arrays").iterdir())) == 1
    assert_right(cached_arrays("set", 1, "a", Mock(side_effect=AssertionError)))
