"""Running a batch of repeats in one process, and storing each as it finishes."""

import hashlib
import json
import logging
import os
import pickle
import time
import traceback
import warnings
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, Self

from threadpoolctl import threadpool_limits

from mvsub.atomic import write_atomically
from mvsub.config.components import Spec, add_import_folders
from mvsub.config.inputs import Inputs, data_checksum
from mvsub.config.python_objects import PythonObjects
from mvsub.data.containers import Dataset
from mvsub.diagnostics.drift import DriftWarning
from mvsub.progress import progress_into
from mvsub.records.record import Failure
from mvsub.records.store import RecordStore
from mvsub.runner.experiment import Job, config_fingerprint
from mvsub.runner.limits import Limits, limit_reason
from mvsub.runner.repeat import Repeat

_PROGRESS_SECONDS = 0.25


@dataclass(frozen=True)
class Worker:
    """What a process needs to run jobs. All paths are absolute."""

    store: RecordStore
    inputs: Inputs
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
        self._end(job)

    def marker(self, job: Job) -> Path:
        """The file that exists while a job runs. It holds the method's latest progress."""
        return self.scratch / self.store.path(*job.key).stem

    def end_marker(self, job: Job) -> Path:
        """The file that exists once a job has its record."""
        return self.marker(job).with_suffix(".ended")

    def for_other_processes(self, jobs: list[Job]) -> Self:
        """This worker without the loaded data. A user's file is handed on as it was read."""
        saved = _SavedInputs(self.inputs.data_dir, self.scratch)
        for spec in (job.experiment.config["dataset"] for job in jobs):
            if "path" in spec and not saved.file_of(spec).exists():
                with saved.file_of(spec).open("wb") as file:
                    pickle.dump(self.inputs.dataset(spec), file, pickle.HIGHEST_PROTOCOL)
        return replace(self, inputs=saved)

    def _end(self, job: Job) -> None:
        self.end_marker(job).touch()
        self.marker(job).unlink(missing_ok=True)

    def _put(self, job: Job, **outcome: Any) -> None:
        self.store.put(job.experiment.record(job.repeat, self.command, **outcome))

    def _run(self, job: Job, shared: list[Repeat]) -> None:
        if (passed := self._limit_marker(job)).exists():
            limit = json.loads(passed.read_bytes())
            self._put(job, skipped=limit_reason(limit), limit=limit)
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
            self._put(job, skipped=limit_reason(limit), limit=limit)
            write_atomically(self._limit_marker(job), json.dumps(limit).encode())
            self._end(job)
        finally:
            os._exit(1)

    def _measure(self, job: Job, shared: list[Repeat]) -> dict[str, Any]:
        experiment = job.experiment
        config = experiment.config
        protocol = self.inputs.protocol(config, experiment.task)
        _check_same("data", data_checksum(protocol), experiment.data_checksum)
        _check_same(
            "code or a library", config_fingerprint(config).checksum, experiment.code_checksum
        )
        with threadpool_limits(config["threads"]), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            # Test samples come from the same file, so they cannot be in other units.
            warnings.simplefilter("ignore", DriftWarning)
            if not shared:
                shared.append(Repeat(protocol, job.repeat))
            with (
                self.limits.watched(partial(self._give_up, job)),
                progress_into(_ProgressFile(self.marker(job))),
            ):
                measured = shared[0].measure(config)
        return measured | {"warnings": list(dict.fromkeys(str(item.message) for item in caught))}


def _check_same(what: str, found: str, planned: str) -> None:
    if found != planned:
        raise RuntimeError(
            f"The {what} changed since the sweep started, or differs on this worker. "
            "Give all machines the same, and run it again."
        )


class _SavedInputs(Inputs):
    """Takes a data set from the command's private scratch folder, if the command put it there."""

    def __init__(self, data_dir: Path, scratch: Path) -> None:
        super().__init__(data_dir)
        self._scratch = scratch

    def file_of(self, spec: Spec) -> Path:
        digest = hashlib.sha256(json.dumps(spec, sort_keys=True).encode()).hexdigest()
        return self._scratch / f"{digest}.data"

    def _load(self, spec: Spec) -> Dataset:
        if not self.file_of(spec).exists():
            return super()._load(spec)
        with self.file_of(spec).open("rb") as file:
            return pickle.load(file)


class _ProgressFile(logging.Handler):
    """Keeps the latest message in a file, where the command sees it under any launcher."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path, self._next_time = path, 0.0

    def emit(self, record: logging.LogRecord) -> None:
        if time.monotonic() >= self._next_time:
            self._next_time = time.monotonic() + _PROGRESS_SECONDS
            with suppress(OSError):  # Progress is not worth a fit.
                self._path.write_text(record.getMessage(), encoding="utf-8")
