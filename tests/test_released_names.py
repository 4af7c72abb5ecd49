"""Each line of released_names.txt is a released module, then its functions and classes."""

from importlib import import_module
from pathlib import Path

import pytest

from mvsub.moved import MOVED

RELEASED = Path(__file__).with_name("released_names.txt").read_text().splitlines()


def test_every_released_name_still_imports():
    lost = [
        f"{module}.{name}"
        for module, *names in map(str.split, RELEASED)
        for found in [import_module(module)]
        for name in names
        if not hasattr(found, name)
    ]
    assert lost == []


def test_an_old_path_gives_the_very_object_and_nothing_else():
    from mvsub import atomic
    from mvsub.runs import files

    namespace = {}
    exec("from mvsub.runs.files import *", namespace)
    assert files.write_atomically is namespace["write_atomically"] is atomic.write_atomically
    with pytest.raises(ImportError):
        from mvsub.runs.files import nothing  # noqa: F401


def test_the_project_itself_uses_no_old_path():
    source = Path(import_module("mvsub").__file__).parent
    gone = [old for old in MOVED if import_module(old).__spec__.origin is None]
    texts = {path: path.read_text() for path in source.rglob("*.py")}
    assert [(p, old) for p, text in texts.items() for old in gone if f"from {old} " in text] == []
