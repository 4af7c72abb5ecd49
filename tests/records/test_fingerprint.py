import importlib

import pytest

from mvsub.records import fingerprint

FILES = {
    "own_method.py": "import own_tools.scale\n\ndef fit():\n    return 1\n",
    "own_tools/__init__.py": "",
    "own_tools/scale.py": "from .constants import FACTOR\n",
    "own_tools/constants.py": "FACTOR = 1\n",
    "own_tools/unused.py": "",
}


@pytest.fixture
def checksum(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_tools").mkdir()

    def after(changes):
        for name, source in (FILES | changes).items():
            (tmp_path / name).write_text(source)
        importlib.invalidate_caches()
        for cached in (fingerprint.code_checksum, fingerprint._read, fingerprint._source_file):
            cached.cache_clear()
        return fingerprint.code_checksum(frozenset({"own_method"}))

    return after


@pytest.mark.parametrize("name", list(FILES)[:4])
def test_a_change_to_any_imported_file_counts(checksum, name):
    assert checksum({}) != checksum({name: FILES[name] + "x = 2\n"})


def test_comments_docstrings_and_unused_files_do_not_count(checksum):
    changes = {
        "own_tools/constants.py": '"""Doc."""\n\nFACTOR = (1)  # one\n',
        "own_tools/unused.py": "x = 2",
    }
    assert checksum({}) == checksum(changes)


def test_library_versions_count(checksum, monkeypatch):
    before = checksum({})
    monkeypatch.setitem(fingerprint.library_versions(), "numpy", "0.1")
    assert checksum({}) != before


def test_a_method_depends_on_its_operators_but_not_on_other_methods():
    sources = fingerprint.sources(
        frozenset({"mvsub.methods.recognition.imsl", "mvsub.runner.repeat"})
    )
    assert {"mvsub.numerics.proximal", "mvsub.evaluation.splits"} <= sources.keys()
    assert not [name for name in sources if "rmsl" in name or "report" in name]
