"""Processes end with their command, and a process that dies costs one fit."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import ModuleType

import psutil
import pytest
from hydra._internal.core_plugins.basic_launcher import BasicLauncher
from hydra.core.plugins import Plugins

from mvsub.cli import run
from mvsub.records.store import RecordStore
from mvsub.runner.launching.launch import Launch

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and /proc"),
]

STORE = RecordStore(Path("outputs/runs"))
DIE = "os.kill(os.getpid(), signal.SIGKILL)"
HANG = "open(f'{os.getpid()}.running', 'w').close(); time.sleep(120)"


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """Mock SLURM commands on the PATH. Returns the folder of what they have seen."""
    (folder := tmp_path / "slurm").mkdir()
    program = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("mock_slurm.py"))])
    for name in ("sbatch", "srun", "squeue", "scancel"):
        (folder / name).write_text(f'#!/bin/sh\nexec {program} {name} "$@"\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("MOCK_SLURM", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _one_core(monkeypatch):
    """So that a repeat's fits form one batch, on any machine."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")


def outcomes():
    found = {it.config["method"]["name"]: it for it in STORE.read_all()[0]}
    return {name: it.skipped or (it.failure and it.failure.message) for name, it in found.items()}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local", "slurm"])
def test_launchers_give_the_serial_numbers(
    mvsub_run, write_mat, own_method, results, slurm, launcher
):
    words = ["-m", *own_method("chance"), *write_mat(), "method=chance,dss_msc", "repeats=1"]
    assert mvsub_run(*words).code == 0
    assert run.main([*words, f"hydra/launcher={launcher}", "output_dir=别处 (2)"]) == 0
    assert results("别处 (2)").value.tolist() == results().value.tolist()


@pytest.mark.parametrize(
    ("launcher", "message"),
    [
        ("hydra.launcher.n_jobs=1", "The process died (Killed)"),
        ("hydra/launcher=slurm", "Task 1 ended early"),
    ],
)
def test_a_job_that_kills_its_process_fails_alone(write_mat, own_method, slurm, launcher, message):
    words = ["-m", *own_method("deadly", DIE), *write_mat(), "method=deadly,concat_spectral"]
    assert run.main([*words, "repeats=1", launcher]) == 1
    assert outcomes()["deadly"].startswith(message)
    assert outcomes()["concat_spectral"] is None


def test_a_job_that_died_for_anothers_memory_succeeds_alone(write_mat, own_method):
    once = f"os.path.exists('died') or (open('died', 'w').close(), {DIE})"
    words = ["-m", *own_method("unlucky", once), *write_mat(), "method=unlucky", "repeats=1"]
    assert run.main([*words, "hydra.launcher.n_jobs=2"]) == 0
    assert Path("died").exists()


@pytest.mark.parametrize(
    ("launcher", "kill", "code"),
    [
        ("joblib", signal.SIGTERM, 143),
        ("joblib", signal.SIGKILL, -9),
        ("slurm", signal.SIGINT, 130),
    ],
)
def test_workers_end_with_their_command(write_mat, own_method, slurm, launcher, kill, code):
    words = ["-m", *own_method("endless", HANG), *write_mat(), "method=endless", "repeats=1"]
    with subprocess.Popen(
        [sys.executable, "-m", "mvsub.cli.run", *words, f"hydra/launcher={launcher}"],
        stderr=subprocess.PIPE,
        text=True,
        # Tests that run as a background job would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        eventually(lambda: list(Path().glob("*.running")) or command.poll() is not None)
        command.send_signal(kill)
        assert "Traceback" not in command.communicate(timeout=60)[1]
    assert command.returncode == code
    (worker,) = Path().glob("*.running")
    eventually(lambda: is_gone(int(worker.stem)))
    assert (slurm / "1.cancelled").exists() == (launcher == "slurm")
    assert STORE.paths() == []


def test_sbatch_sees_the_users_settings_but_not_the_surrounding_jobs(
    write_mat, slurm, monkeypatch, capsys
):
    leaks, own = ["SLURM_CPU_BIND", "SLURM_MEM_PER_CPU"], ["SBATCH_ACCOUNT", "SLURM_CONF"]
    for name in leaks + own:
        monkeypatch.setenv(name, "set")
    (slurm / "srun").write_text("#!/bin/sh\necho 'no Python here' >&2")
    words = [*write_mat(), "method=concat_spectral", "repeats=1", "hydra/launcher=slurm"]
    assert run.main(words) == 1
    seen = json.loads((slurm / "1.environment").read_text())
    assert [name for name in leaks + own if name in seen] == own
    assert "Task 1 ended early" in outcomes()["concat_spectral"]


def test_a_sweep_is_split_into_arrays_that_the_cluster_allows(write_mat, slurm):
    (slurm / "scontrol").write_text("#!/bin/sh\necho 'MaxArraySize            = 2'")
    (slurm / "scontrol").chmod(0o755)
    (slurm / "srun").write_text("#!/bin/sh")  # Only the submissions matter, so no task starts.
    run.main([*write_mat(), "method=concat_spectral", "repeats=5", "hydra/launcher=slurm"])
    assert sorted(path.stem for path in slurm.glob("*.pid")) == ["1_0", "1_1", "2_0", "2_1", "3"]
    assert len(STORE.paths()) == 5


def test_worker_processes_get_the_data_as_the_command_read_it(write_mat, monkeypatch):
    words = [*write_mat(), "method=concat_spectral", "repeats=1", "hydra/launcher=joblib"]
    start = Launch.run
    monkeypatch.setattr(Launch, "run", lambda *args: (Path("small.mat").unlink(), start(*args)))
    assert run.main(words) == 0


def test_a_refused_submission_points_to_no_record(write_mat, slurm, capsys):
    words = [*write_mat(), "method=concat_spectral", "hydra/launcher=slurm"]
    assert run.main([*words, "hydra.launcher.partition=closed"]) == 1
    said = capsys.readouterr().err
    assert ("invalid partition" in said, "did not run" in said) == (True, True)
    assert "records" not in said


@pytest.mark.parametrize(
    ("body", "limit", "reason"),
    [
        (HANG, "time_limit=3", "Over the time limit of 3 s."),
        (f"big = b'x' * 10**8; {HANG}", "memory_limit=0.05", "Over the memory limit of 0.05 GB."),
    ],
    ids=["time", "memory"],
)
def test_a_fit_over_a_limit_is_skipped_and_holds_up_nothing(
    mvsub_run, write_mat, own_method, body, limit, reason
):
    name = f"over_{limit[:4]}"
    words = ["-m", *own_method(name, body), *write_mat(), f"method={name},concat_spectral"]
    assert mvsub_run(*words, "repeats=2", limit).code == 0
    assert outcomes() == {name: reason, "concat_spectral": None}
    assert len(list(Path().glob("*.running"))) == 1
    again = mvsub_run(*words[:-1], f"method={name}", "repeats=3", limit)
    assert "2 stored, 0 to compute, 1 skipped" in again.err


def test_any_other_hydra_plugin_gets_the_batches(mvsub_run, write_mat, monkeypatch):
    plugin = ModuleType("hydra_plugins.other")
    plugin.Other = type("Other", (BasicLauncher,), {"__module__": plugin.__name__})
    monkeypatch.setitem(sys.modules, plugin.__name__, plugin)
    Plugins.instance().register(plugin.Other)
    words = ["-m", *write_mat(), "method=concat_spectral,concat_lp", "repeats=2"]
    assert mvsub_run(*words, "hydra.launcher._target_=hydra_plugins.other.Other").code == 0
    assert not Path("multirun").exists()
    assert [record.succeeded for record in STORE.read_all()[0]] == [True] * 4
