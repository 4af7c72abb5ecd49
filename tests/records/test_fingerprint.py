"""A fingerprint follows what can change the numbers, and nothing else."""

import shutil
import sys
from pathlib import Path

import pytest

import mvsub
from mvsub.records.fingerprint import fingerprint, forget_sources

FILES = {
    "own_method.py": "import own_tools.scale\n\ndef fit():\n    raise ValueError('No.')\n",
    "own_tools/__init__.py": "",
    "own_tools/scale.py": "def scale():\n    from .constants import FACTOR\n",
    "own_tools/constants.py": "FACTOR = 1\n",
    "own_tools/unused.py": "",
}
USES_LIBRARY = {"own_method.py": "from torchy.nn import Linear\n"}


@pytest.fixture(autouse=True)
def _no_sources_left():
    yield
    forget_sources()


@pytest.fixture
def after(tmp_path, monkeypatch):
    """The fingerprint of a user's method, once some files are written beside it."""
    monkeypatch.syspath_prepend(tmp_path)

    def write(changes):
        for name, source in (FILES | changes).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(source)
        forget_sources()
        return fingerprint(frozenset({"own_method.fit"}))

    return write


def library(version, source="", folder="."):
    return {
        f"{folder}/torchy/__init__.py": "",
        f"{folder}/torchy/nn.py": source,
        f"{folder}/py_torchy.dist-info/METADATA": f"Name: py-torchy\nVersion: {version}\n",
        f"{folder}/py_torchy.dist-info/RECORD": "torchy/__init__.py,,\ntorchy/nn.py,,\n",
    }


@pytest.mark.parametrize("name", list(FILES)[:4])
def test_a_change_to_any_imported_file_counts(after, name):
    assert after({}).checksum != after({name: FILES[name] + "x = 2\n"}).checksum


def test_comments_docstrings_error_texts_and_unused_files_do_not_count(after):
    changes = {
        "own_method.py": FILES["own_method.py"].replace("'No.'", "f'Not {1}.'"),
        "own_tools/constants.py": '"""Doc."""\n\nFACTOR = (1)  # one\n',
        "own_tools/unused.py": "x = 2",
    }
    assert after({}).checksum == after(changes).checksum


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("raise ValueError()", "raise KeyError()"),
        ("raise StopIteration(1)", "raise StopIteration(2)"),
        ("kernel = 'linear'", "kernel = 'gaussian'"),
    ],
)
def test_what_a_program_can_act_on_counts(after, one, other):
    assert after({"own_method.py": one}).checksum != after({"own_method.py": other}).checksum


@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_a_library_counts_by_its_version_wherever_it_is(after, tmp_path, monkeypatch, folder):
    monkeypatch.syspath_prepend(tmp_path / folder)
    first = after(USES_LIBRARY | library("1.0", folder=folder))
    assert first.libraries["py-torchy"] == "1.0"
    assert list(first.files) == ["own_method"]
    assert after(USES_LIBRARY | library("1.0", "x = 2", folder)).checksum == first.checksum
    assert after(USES_LIBRARY | library("1.1", folder=folder)).checksum != first.checksum


def test_a_checkout_with_metadata_is_still_a_users_code(after):
    metadata = {
        "own_tools.egg-info/PKG-INFO": "Name: own_tools\nVersion: 1\n",
        "own_tools.egg-info/top_level.txt": "own_tools\n",
    }
    assert "own_tools.constants" in after(metadata).files


def test_an_installed_method_is_read_since_its_version_may_stay(after):
    metadata = {
        "own_method.dist-info/METADATA": "Name: own_method\nVersion: 1\n",
        "own_method.dist-info/RECORD": "own_method.py,,\n",
    }
    assert after(metadata).checksum != after({"own_method.py": "x = 2"}).checksum


def test_a_user_who_imports_mvsub_depends_on_what_they_use(after):
    found = after({"own_method.py": "import mvsub\n\nclass Mine(mvsub.NEMO): ..."})
    assert "mvsub.methods.clustering.nemo" in found.files
    assert not [name for name in found.files if "gmc" in name or "report" in name]


def test_mvsubs_code_counts_by_the_definitions_that_a_method_uses(tmp_path, monkeypatch):
    copy = shutil.copytree(
        Path(mvsub.__file__).parent, tmp_path / "mvsub", ignore=shutil.ignore_patterns("*.pyc")
    )
    monkeypatch.delitem(sys.modules, "mvsub")
    monkeypatch.syspath_prepend(tmp_path)

    def checksum(file="atomic.py", addition=""):
        source = (copy / file).read_text()
        (copy / file).write_text(f"{source}\n{addition}\n")
        forget_sources()
        found = fingerprint(frozenset({"mvsub.IMSL"})).checksum
        (copy / file).write_text(source)
        return found

    before = checksum()
    assert checksum("numerics/proximal.py", "def unused(): ...") == before
    assert checksum("methods/recognition/rmsl.py", "print()") == before
    assert checksum("numerics/proximal.py", "def soft_threshold(): ...") != before
    assert checksum("numerics/proximal.py", "np.seterr(all='raise')") != before
