"""Running a batch of repeats in one process, and storing each as it finishes."""

import traceback
import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from mvsub.runs.components import add_import_folders
from mvsub.runs.experiment import Experiment, config_code_checksum
from mvsub.runs.inputs import Inputs, data_checksum, protocol_key
from mvsub.runs.record import Failure
from mvsub.runs.repeat import Repeat
from mvsub.runs.store import RecordStore


@dataclass(frozen=True)
class Job:
    """One repeat of one experiment."""

    experiment: Experiment
    repeat: int

    @property
    def key(self) -> tuple[str, int]:
        return self.experiment.cell, self.repeat

    @property
    def trial_key(self) -> tuple[int, str, int]:
        """Equal for jobs that can share a trial and its preprocessing."""
        config = self.experiment.config
        return self.repeat, protocol_key(config), config["threads"]


@dataclass(frozen=True)
class Worker:
    """What a process needs to run jobs. All paths are absolute."""

    store: RecordStore
    data_dir: Path
    import_folders: tuple[Path, ...]
    command: str
    # Holds a marker for each job in progress, which outlives a process that is killed.
    scratch: Path

    def run(self, batch: list[Job]) -> None:
        """Run jobs that have one `trial_key`. A job's failure goes into its record."""
        add_import_folders(self.import_folders)
        shared: list[Repeat] = []
        for job in batch:
            if self.store.has_result(*job.key):
                continue  # Another sweep got there first.
            self.marker(job).touch()
            try:
                measured = self._measure(job, shared)
                record = job.experiment.record(job.repeat, self.command, **measured)
            except (Exception, SystemExit) as error:
                self.fail(job, f"{type(error).__name__}: {error}", traceback.format_exc())
            else:
                self.store.put(record)
            self.marker(job).unlink()

    def fail(self, job: Job, message: str, details: str = "") -> None:
        failure = Failure(message=message, traceback=details)
        self.store.put(job.experiment.record(job.repeat, self.command, failure=failure))

    def marker(self, job: Job) -> Path:
        return self.scratch / self.store.path(*job.key).stem

    def _measure(self, job: Job, shared: list[Repeat]) -> dict[str, Any]:
        experiment = job.experiment
        config = experiment.config
        protocol = _inputs(self.data_dir, self.scratch).protocol(config, experiment.task)
        _check_same("data", data_checksum(protocol), experiment.data_checksum)
        _check_same("code or a library", config_code_checksum(config), experiment.code_checksum)
        with threadpool_limits(config["threads"]), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            if not shared:
                shared.append(Repeat(protocol, job.repeat))
            measured = shared[0].measure(config)
        return measured | {"warnings": list(dict.fromkeys(str(item.message) for item in caught))}


def _check_same(what: str, found: str, planned: str) -> None:
    if found != planned:
        raise RuntimeError(
            f"The {what} changed since the sweep started, or differs on this worker. "
            "Give all machines the same, and run it again."
        )


@lru_cache(maxsize=1)
def _inputs(data_dir: Path, sweep: Path) -> Inputs:
    """The data stays loaded from one batch to the next, but not into another sweep."""
    return Inputs(data_dir)
