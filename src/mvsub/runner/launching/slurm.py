"""Running jobs as SLURM arrays, or in submitit's local imitation of one.

Hydra's plugin gives up at the first task that dies and cannot cancel, so only its settings serve.
"""

import math
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

import submitit
from hydra_plugins.hydra_submitit_launcher.config import BaseQueueConf
from omegaconf import DictConfig
from submitit.core.utils import FailedJobError

from mvsub.config.composing import plain
from mvsub.runner.launching.launcher import Batch, Death, LauncherError, pack, run_packed
from mvsub.runner.worker import Worker

# A user sets these to reach the cluster. A surrounding job's own variables must not leak.
_USERS_VARIABLES = ("SBATCH_", "SLURM_CONF", "SLURM_CLUSTERS", "SLURM_JWT")
_CURES = {
    "OUT_OF_MEMORY": "Raise hydra.launcher.mem_gb.",
    "TIMEOUT": "Raise hydra.launcher.timeout_min.",
    "CANCELLED": "",
}
_ENDED = (*_CURES, "BOOT_FAIL", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "PREEMPTED")
_UNKNOWN_CURE = "If it ran out of memory or time, raise hydra.launcher.mem_gb or timeout_min."
_LONGEST_PAUSE = 30
_LOG_LINES = 30
_DEFAULT_MAX_ARRAY_SIZE = 1001


@dataclass(frozen=True)
class Submitted:
    """Runs each batch as one task, and cancels them all if the command ends first."""

    worker: Worker
    settings: DictConfig
    on_slurm: bool
    shares_memory = False

    def run(self, batches: list[Batch]) -> list[Death | None]:
        # One array after another, so that array_parallelism holds for the whole sweep.
        size = _largest_array() if self.on_slurm else len(batches)
        n_arrays, packed = math.ceil(len(batches) / size), pack(self.worker)
        size = math.ceil(len(batches) / n_arrays)
        deaths: list[Death | None] = []
        for start in range(0, len(batches), size):
            deaths += self._run_array(packed, batches[start : start + size])
        return deaths

    def _run_array(self, packed: bytes, batches: list[Batch]) -> list[Death | None]:
        try:
            with _outside_any_job():
                tasks = self._executor().map_array(_task, [packed] * len(batches), batches)
        except (RuntimeError, ValueError) as error:
            raise LauncherError(str(error).strip()) from error
        ids = list(dict.fromkeys(task.job_id.partition("_")[0] for task in tasks))
        with _unless_completed(["scancel", *ids] if self.on_slurm else ["kill", *ids]):
            states = self._wait(tasks, ids)
        return [_death(task, states[task.job_id]) for task in tasks]

    def _executor(self) -> Any:
        cluster = "slurm" if self.on_slurm else "local"
        values = plain(self.settings, resolve=True)
        executor = submitit.AutoExecutor(values.pop("submitit_folder"), cluster=cluster)
        common = {field.name for field in fields(BaseQueueConf)}
        executor.update_parameters(
            **{
                key if key in common else f"{cluster}_{key}": value
                for key, value in values.items()
                # What a task leaves undone at its time limit is always submitted again.
                if key not in ("_target_", "max_num_timeout")
            }
        )
        return executor

    def _wait(self, tasks: list[Any], ids: list[str]) -> dict[str, str]:
        """The last state of each task, once all have ended."""
        states: dict[str, str] = {}
        pause = 0.2
        while waiting := [task for task in tasks if task.job_id not in states]:
            time.sleep(pause := min(1.2 * pause, _LONGEST_PAUSE))
            # Submitit asks the accounting database, which not every cluster has.
            if not (self.on_slurm and shutil.which("squeue")):
                states |= {task.job_id: task.state for task in waiting if task.done(True)}
            elif (queue := _queue(ids)) is not None:
                found = {task.job_id: queue.get(task.job_id, "") for task in waiting}
                states |= {key: state for key, state in found.items() if state in ("", *_ENDED)}
        return states


def _task(worker: bytes, batch: Batch) -> None:
    # Submitit would sit out a cancellation, and raise inside the fit at the time limit's warning.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGUSR2, signal.SIG_IGN)
    run_packed(worker, batch)


def _largest_array() -> int:
    """How many tasks this cluster allows in one array; SLURM's default if it does not say."""
    settings = ""
    if shutil.which("scontrol"):
        command = ["scontrol", "show", "config"]
        settings = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    limits = re.findall(r"\b(?:MaxArraySize|max_array_tasks)\s*=\s*(\d+)", settings)
    # 0 forbids arrays, and a single task is submitted as a plain job.
    return max(min(map(int, limits), default=_DEFAULT_MAX_ARRAY_SIZE), 1)


def _queue(ids: list[str]) -> dict[str, str] | None:
    """The state of each task that SLURM still remembers; None if it did not answer."""
    options = ["--noheader", "--array", "--states=all", "--format=%i %T"]
    answer = subprocess.run(
        ["squeue", *options, f"--jobs={','.join(ids)}"], capture_output=True, text=True, check=False
    )
    if answer.returncode and "Invalid job id" not in answer.stderr:
        return None
    return {words[0]: words[1] for words in map(str.split, answer.stdout.splitlines()) if words}


def _death(task: Any, state: str) -> Death | None:
    log = "\n".join((task.stderr() or "").splitlines()[-_LOG_LINES:])
    if task.paths.result_pickle.exists():
        try:
            task.results()
        except FailedJobError:
            last = log.rpartition("\n")[2]
            return Death(f"Task {task.job_id} stopped: {last}", log, final=True)
        return None
    state = state.partition(" ")[0]
    cause = f"Task {task.job_id} ended early ({state or 'no state'})."
    return Death(f"{cause} {_CURES.get(state, _UNKNOWN_CURE)}".strip(), log, state == "CANCELLED")


@contextmanager
def _outside_any_job() -> Iterator[None]:
    kept = {name: value for name, value in os.environ.items() if name.startswith(_USERS_VARIABLES)}
    with submitit.helpers.clean_env():
        os.environ.update(kept)
        yield


@contextmanager
def _unless_completed(command: list[str]) -> Iterator[None]:
    """Run a command if the block does not complete, even if this process is killed outright."""
    guard = ["sh", "-c", 'read -r line || "$@" 2>/dev/null', "sh", *command]
    with subprocess.Popen(guard, stdin=subprocess.PIPE, start_new_session=True) as process:
        yield
        process.communicate(b"completed\n")
