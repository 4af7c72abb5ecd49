"""Nothing is lost, and nothing stale is reused."""

import errno
import json
import logging
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from datasets import paired_data
from mvsub import Clusterer, run
from mvsub.records.store import RecordStore

COMMAND = [sys.executable, "-m", "mvsub.cli.run"]
STORE = RecordStore(Path("outputs/runs"))


def test_only_what_is_missing_is_computed(mvsub_run, write_mat):
    words = [*write_mat(), "method=concat_lp"]
    assert "0 stored, 2 to compute" in mvsub_run(*words, "repeats=2").err
    before = {path: path.read_bytes() for path in STORE.paths()}
    assert "2 stored, 1 to compute" in mvsub_run(*words, "repeats=3").err
    assert all(path.read_bytes() == content for path, content in before.items())
    damaged = STORE.paths()[0]
    damaged.write_bytes(damaged.read_bytes()[:100])
    assert "2 stored, 1 to compute" in mvsub_run(*words, "repeats=3").err
    assert "0 stored" in mvsub_run(*words, "repeats=3", "method.n_neighbors=4").err


def test_a_record_that_lacks_a_key_or_has_a_wrong_type_is_computed_again(mvsub_run, write_mat):
    damages = [
        lambda fields: fields.pop("titles"),
        lambda fields: fields["scores"].pop("macro_f1"),
        lambda fields: fields["config"].pop("tune"),
        lambda fields: fields["config"]["method"].pop("n_neighbors"),
        lambda fields: fields["config"]["mask"].update(name=["none"]),
        lambda fields: fields["scores"].update(accuracy="0.5"),
        lambda fields: fields.update(predictions=None),
        lambda fields: fields.update(n_test=True),
        lambda fields: fields.update(version="3"),
    ]
    words = [*write_mat(), "method=concat_lp", f"repeats={len(damages) + 1}"]
    mvsub_run(*words)
    scores = [record.scores for record in STORE.read_all()[0]]
    for path, damage in zip(STORE.paths(), damages, strict=False):
        damage(fields := json.loads(path.read_text()))
        path.write_text(json.dumps(fields))
    assert f"1 stored, {len(damages)} to compute" in mvsub_run(*words).err
    assert [record.scores for record in STORE.read_all()[0]] == scores


def test_a_file_is_loaded_once(mvsub_run, write_mat):
    write_mat()
    Path("dataset").mkdir()
    Path("dataset/counted.yaml").write_text("_target_: counted_loader.load")
    Path("counted_loader.py").write_text(
        "import mvsub\ndef load():\n    print('Loading')\n    return mvsub.load('small.mat')"
    )
    outcome = mvsub_run("-cd", ".", "-m", "dataset=counted", "method=concat_lp,nemo", "repeats=2")
    assert (outcome.code, outcome.out.count("Loading")) == (0, 1)


class Talkative(Clusterer):
    """Tells its progress, and goes on once that has been written to a log."""

    def __init__(self, n_clusters=None):
        self.n_clusters = n_clusters

    def _fit(self, views, rng):
        logging.getLogger("mvsub.progress").info("epoch %d/%d", 1, 9)
        deadline = time.monotonic() + 60
        while "epoch" not in Path("log").read_text() and time.monotonic() < deadline:
            time.sleep(0.02)
        return rng.randint(2, size=views.n_samples)


def test_a_methods_progress_is_told_while_it_runs(caplog, monkeypatch):
    with caplog.at_level(logging.DEBUG, "mvsub"), closing(logging.FileHandler("log")) as handler:
        monkeypatch.setattr(logging.getLogger("mvsub"), "handlers", [handler])
        run(paired_data(), Talkative(), {"hydra/launcher": "basic"}, repeats=1)
    assert "repeat 0: epoch 1/9" in Path("log").read_text()


def test_changed_data_is_recomputed_and_replaces_the_old_rows(mvsub_run, mvsub, write_mat, results):
    seen = []
    for seed, stored in [(0, 0), (1, 0), (0, 2)]:
        assert (
            f"{stored} stored"
            in mvsub_run(*write_mat(seed=seed), "method=concat_lp", "repeats=2").err
        )
        seen.append(results().value.tolist())
    assert len(seen[1]) == 2 * results().metric.nunique()
    assert seen[0] == seen[2] != seen[1]
    assert mvsub("report", "outputs/runs").code == 0
    assert results("outputs/runs/report").value.tolist() == seen[0]


@pytest.mark.slow
def test_a_failure_stops_nothing_else_and_is_retried(mvsub_run, write_mat, own_method, results):
    folder = own_method("flaky", "os.path.exists('mended') or sys.exit('no luck')")
    words = ["-m", *folder, *write_mat(), "method=flaky,concat_spectral", "repeats=2"]
    outcome = mvsub_run(*words)
    assert outcome.code == 1
    assert outcome.err.count("no luck") == 1
    assert "failed" in outcome.out
    assert set(results().method) == {"concat_spectral"}
    Path("mended").touch()
    outcome = mvsub_run(*words)
    assert (outcome.code, "2 stored, 2 to compute" in outcome.err) == (0, True)


def test_a_full_disk_leaves_whole_records_only(mvsub_run, write_mat, monkeypatch):
    words = [*write_mat(), "method=concat_lp", "repeats=4"]

    def fill_up(descriptor):
        if len(STORE.paths()) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        outcome = mvsub_run(*words)
    assert (outcome.code, "No space left" in outcome.err) == (2, True)
    assert len(list(Path("outputs/runs/records").iterdir())) == 2
    assert "2 stored, 2 to compute" in mvsub_run(*words).err


@pytest.mark.slow
def test_a_killed_and_resumed_sweep_equals_an_uninterrupted_one(
    mvsub_run, write_mat, own_method, results
):
    folder = own_method("slow", "time.sleep(float(os.environ.get('PAUSE', 0)))")
    words = ["-m", *folder, *write_mat(), "method=slow,concat_spectral", "repeats=8"]
    chance = random.Random(0)
    for kill in (signal.SIGKILL, signal.SIGINT):
        enough = len(STORE.paths()) + chance.randint(1, 4)
        command = [*COMMAND, *words, "hydra/launcher=basic"]
        with subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PAUSE": "0.3"},
            # Tests that run as a background job would pass on an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while len(STORE.paths()) < enough and process.poll() is None:
                time.sleep(0.005)
            time.sleep(chance.uniform(0, 0.35))
            process.send_signal(kill)
            assert "Traceback" not in process.communicate()[1]
        assert process.returncode == (130 if kill == signal.SIGINT else -kill)
        assert STORE.read_all()[1] == []
    assert mvsub_run(*words).code == 0
    assert mvsub_run(*words, "output_dir=whole").code == 0
    assert results().value.tolist() == results("whole").value.tolist()


@pytest.mark.slow
def test_two_sweeps_share_a_folder(write_mat, results):
    words = ["-m", *write_mat(), "repeats=4", "hydra/launcher=basic"]
    sweeps = [
        subprocess.Popen([*COMMAND, *words, f"method=concat_lp,{other}"], stdout=subprocess.DEVNULL)
        for other in ("amgl", "mlan")
    ]
    assert [sweep.wait(300) for sweep in sweeps] == [0, 0]
    accuracies = results().query("metric == 'accuracy'")
    assert accuracies.method.value_counts().to_dict() == {"concat_lp": 4, "amgl": 4, "mlan": 4}
