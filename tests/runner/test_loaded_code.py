"""A process that has outlived an edit stores the scores of the code as it is saved."""

import importlib
import os
import sys
from pathlib import Path

import pytest

import mvsub
from datasets import paired_data

METHOD = """
import mvsub, numpy as np
from edited_helper import STEP

FITS = []

class Edited(mvsub.Clusterer):
    def __init__(self, n_clusters=None, offset=0):
        self.n_clusters, self.offset = n_clusters, offset

    def _fit(self, views, rng):
        FITS.append(1)
        return np.arange(views.n_samples) % (2 + STEP + self.offset)
"""


@pytest.fixture(autouse=True)
def _modules(tmp_path, monkeypatch):
    Path("edited_method.py").write_text(METHOD)
    Path("edited_helper.py").write_text("STEP = abs(0)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    yield
    for name in ("edited_method", "edited_helper"):
        sys.modules.pop(name, None)


def edit(name, old, new):
    """Within the same second and at the same length, where Python would trust its bytecode."""
    path = Path(f"edited_{name}.py")
    second = int(path.stat().st_mtime)
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, (second + 0.9999, second + 0.9999))


def n_clusters_found(method, **keys):
    results = mvsub.run(paired_data(), method, {"hydra/launcher": "basic"}, **{"repeats": 1} | keys)
    return len(set(results.records[-1].predictions))


def test_code_that_is_as_it_was_imported_runs_in_this_process():
    module = importlib.import_module("edited_method")
    assert [n_clusters_found(module.Edited(), repeats=count) for count in (1, 2)] == [2, 2]
    assert len(module.FITS) == 2


@pytest.mark.slow
def test_an_edit_between_the_import_and_the_first_run_counts():
    method = importlib.import_module("edited_method").Edited()
    edit("method", "(2 +", "(4 +")
    assert n_clusters_found(method) == 4


@pytest.mark.slow
def test_an_edit_to_a_helper_counts_although_only_the_helper_was_reloaded():
    method = importlib.import_module("edited_method").Edited()
    assert n_clusters_found(method) == 2
    edit("helper", "0", "10")
    importlib.reload(sys.modules["edited_helper"])
    assert n_clusters_found(method) == 12


def test_a_method_that_is_named_gets_its_new_defaults():
    Path("method").mkdir()
    Path("method/edited.yaml").write_text("_target_: edited_method.Edited")
    assert n_clusters_found("edited", config_dirs=".") == 2
    edit("method", "offset=0", "offset=1+2")
    assert n_clusters_found("edited", config_dirs=".") == 5


@pytest.mark.slow
def test_two_config_folders_may_each_have_a_module_of_one_name():
    for count in (2, 4):
        Path(f"version{count}/method").mkdir(parents=True)
        Path(f"version{count}/method/twin.yaml").write_text("_target_: twin.Edited")
        Path(f"version{count}/twin.py").write_text(METHOD.replace("(2 +", f"({count} +"))
        assert n_clusters_found("twin", config_dirs=f"version{count}") == count
