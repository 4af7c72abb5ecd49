"""Running a batch of repeats in one process, and storing each as it finishes."""

import json
import os
import traceback
import warnings
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NoReturn

from threadpoolctl import threadpool_limits

from mvsub.atomic import write_atomically
from mvsub.config.components import add_import_folders
from mvsub.config.inputs import Inputs, data_checksum
from mvsub.config.python_objects import PythonObjects
from mvsub.records.record import Failure
from mvsub.records.store import RecordStore
from mvsub.runner.experiment import Job, config_code_checksum
from mvsub.runner.limits import Limits, over
from mvsub.runner.repeat import Repeat


@dataclass(frozen=True)
class Worker:
    """What a process needs to run jobs. All paths are absolute."""

    store: RecordStore
    data_dir: Path
    import_folders: tuple[Path, ...]
    command: str
    # Holds markers of the jobs' progress, which outlive a process that is killed.
    scratch: Path
    limits: Limits = field(default_factory=Limits)
    python_objects: PythonObjects = field(default_factory=PythonObjects)

    def run(self, batch: list[Job]) -> None:
        """Run jobs that have one `trial_key`. A job's failure goes into its record."""
        add_import_folders(self.import_folders)
        shared: list[Repeat] = []
        with self.python_objects.in_use():
            for job in batch:
                self.marker(job).touch()
                # Another sweep may have got there first.
                if not self.store.has_result(*job.key):
                    self._run(job, shared)
                self._end(job)

    def fail(self, job: Job, message: str, details: str = "") -> None:
        self._put(job, failure=Failure(message=message, traceback=details))

    def marker(self, job: Job) -> Path:
        """The file that exists while a job runs."""
        return self.scratch / self.store.path(*job.key).stem

    def has_ended(self, job: Job) -> bool:
        return self.marker(job).with_suffix(".ended").exists()

    def _end(self, job: Job) -> None:
        self.marker(job).replace(self.marker(job).with_suffix(".ended"))

    def _put(self, job: Job, **outcome: Any) -> None:
        self.store.put(job.experiment.record(job.repeat, self.command, **outcome))

    def _run(self, job: Job, shared: list[Repeat]) -> None:
        if (passed := self._limit_marker(job)).exists():
            limit = json.loads(passed.read_bytes())
            self._put(job, skipped=over(limit), limit=limit)
            return
        try:
            record = job.experiment.record(job.repeat, self.command, **self._measure(job, shared))
        except (Exception, SystemExit) as error:
            self.fail(job, f"{type(error).__name__}: {error}", traceback.format_exc())
        else:
            self.store.put(record)

    def _limit_marker(self, job: Job) -> Path:
        """The file that spares an experiment's later repeats, once one has passed a limit."""
        return self.scratch / f"{job.experiment.cell}.limit"

    def _give_up(self, job: Job, limit: dict[str, float]) -> NoReturn:
        """Record the limit and end the process, since nothing else stops compiled code."""
        try:
            self._put(job, skipped=over(limit), limit=limit)
            write_atomically(self._limit_marker(job), json.dumps(limit).encode())
            self._end(job)
        finally:
            os._exit(1)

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
            with self.limits.watched(partial(self._give_up, job)):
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
