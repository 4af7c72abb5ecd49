"""Fixtures for calling the commands in an empty folder."""

import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from mvsub.cli import main, run
from mvsub.config.composing import ConfigOptions
from synthetic import paired

_COMPOSED = {}


@dataclass
class Outcome:
    code: int
    out: str
    err: str


def _compose_once(options, overrides=(), *, compose=ConfigOptions.compose):
    """Hydra takes longer than most fits here, and the packaged configs do not change."""
    if options.user_folders:
        return compose(options, overrides)
    if tuple(overrides) not in _COMPOSED:
        _COMPOSED[tuple(overrides)] = compose(options, overrides)
    return _COMPOSED[tuple(overrides)]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)  # Parallel test runs set it.
    monkeypatch.setattr(ConfigOptions, "compose", _compose_once)


def _command(entry_point, capsys):
    def call(*words):
        code = entry_point([str(word) for word in words])
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture
def mvsub_run(capsys):
    """Calls `mvsub-run` in this process, with no worker processes."""
    call = _command(run.main, capsys)
    return lambda *words: call(*words, "hydra/launcher=basic")


@pytest.fixture
def mvsub(capsys):
    return _command(main.main, capsys)


@pytest.fixture
def write_mat(tmp_path):
    """Writes a small paired data set, and returns the overrides that choose it."""

    def write(name="small.mat", labelled=True, **sizes):
        Xs, labels = paired(**{"noise": 1.5} | sizes)
        cell = np.empty((1, len(Xs)), dtype=object)
        cell[0, :] = Xs
        savemat(tmp_path / name, {"X": cell} | ({"y": labels + 1} if labelled else {}))
        return ["dataset=file", f"dataset.path={tmp_path / name}"]

    return write


@pytest.fixture
def results():
    """The scores in an output folder, in a fixed order."""

    def read(folder="outputs/runs"):
        table = pd.read_csv(f"{folder}/results.csv", keep_default_na=False)
        keys = ["method", "views", "params", "repeat", "metric"]
        return table.sort_values(keys, ignore_index=True)

    return read


@pytest.fixture
def own_method(tmp_path):
    """Writes a user's clustering method whose fit starts with `body`; returns its options."""

    def write(name, body="pass"):
        folder = tmp_path / "my methods"
        (folder / "method").mkdir(parents=True, exist_ok=True)
        (folder / "method" / f"{name}.yaml").write_text(
            f"_target_: {name}.Mine\nn_clusters: null\n"
        )
        source = f"""
            import os, signal, sys, time
            from mvsub.methods.clustering.base import Clusterer

            class Mine(Clusterer):
                def __init__(self, n_clusters=2, random_state=None):
                    self.n_clusters, self.random_state = n_clusters, random_state

                def _fit(self, views, rng):
                    {body}
                    return rng.randint(self.n_clusters, size=views.n_samples)
        """
        (folder / f"{name}.py").write_text(textwrap.dedent(source))
        return ["--config-dir", str(folder)]

    return write
