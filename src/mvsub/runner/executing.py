"""Carrying out a plan: compute what is missing, then write the results."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from mvsub.atomic import write_atomically
from mvsub.config.composing import ConfigOptions
from mvsub.config.inputs import protocol_key
from mvsub.config.overrides import quote
from mvsub.config.python_objects import objects_in_use
from mvsub.records.record import Record
from mvsub.records.staleness import current
from mvsub.records.store import RecordStore
from mvsub.report.selection import NothingToShowError
from mvsub.report.spreadsheet import to_csv, write_results
from mvsub.runner.experiment import Job
from mvsub.runner.launching.launch import Launch
from mvsub.runner.launching.launcher import LauncherError
from mvsub.runner.limits import Limits, repeating
from mvsub.runner.planning import Plan, PlannedPart
from mvsub.runner.results import PartResults, Results
from mvsub.runner.worker import Worker

_POLL_SECONDS = 0.5


class Listener:
    """Hears what a run does, as it happens. A subclass shows it."""

    def __init__(self) -> None:
        self._told: set[tuple[str, str]] = set()

    def say(self, text: str) -> None:
        """A step of the run."""

    def warn(self, text: str) -> None:
        """Something that the user should not miss."""
        self.say(text)

    @contextmanager
    def computing(self, n_jobs: int) -> Iterator[None]:
        """Spans the fits."""
        yield

    def finished(self, job: Job, record: Record) -> None:
        """A fit has ended, or was skipped."""
        if record.failure:
            self._warn_once(job, record.cell, "failed", record.failure.message)
        if record.skipped:
            self._warn_once(job, record.cell, "skipped", record.skipped)
        # A grid would repeat a warning for each of its points. The records keep them all.
        for warning in record.warnings:
            self._warn_once(job, record.config["method"]["name"], "warning", warning)

    def _warn_once(self, job: Job, scope: str, kind: str, message: str) -> None:
        """Tell a message once in its scope, whatever numbers it holds."""
        if (key := (scope, re.sub(r"\d+", "", message))) not in self._told:
            self._told.add(key)
            repeat = "" if kind == "skipped" else f", repeat {job.repeat}"
            self.warn(f"{kind}: {job.experiment.name}{repeat}: {message}")


def execute(
    plan: Plan,
    options: ConfigOptions,
    hydra_overrides: Sequence[str],
    command: str,
    listener: Listener,
) -> Results:
    """Compute the plan's missing repeats, and write `results.csv` and the preset's outputs."""
    store, limits = RecordStore(plan.settings.output_folder), Limits.of(plan.settings)
    missing = [job for job in plan.jobs if not limits.settle(store.get(*job.key))]
    passed = _limits_passed(plan, store) if limits else {}
    to_fit = [job for job in missing if job.skipped is None and job.experiment.cell not in passed]
    n_skipped = len(missing) - len(to_fit)
    listener.say(
        f"Fits: {len(plan.jobs) - len(missing)} stored, {len(to_fit)} to compute"
        + f", {n_skipped} skipped" * bool(n_skipped)
        + "."
    )
    for job in missing:
        outcome = {"skipped": job.skipped} if job.skipped else passed.get(job.experiment.cell)
        if outcome:
            store.put(skip := job.experiment.record(job.repeat, command, **outcome))
            listener.finished(job, skip)
    if to_fit:
        with _scratch_in(store.folder) as scratch:
            folders = plan.inputs.data_dir, options.user_folders
            worker = Worker(store, *folders, command, scratch, limits, objects_in_use())
            threads = max(job.experiment.config["threads"] for job in to_fit)
            own = [f"threads={threads}", f"hydra.sweep.dir={quote(str(scratch))}"]
            _compute(Launch(options.compose([*own, *hydra_overrides]), worker), to_fit, listener)
    records = {job.key: record for job in plan.jobs if (record := _record(store, job))}
    everything = _make_current(store, {cell for cell, _ in records})
    parts, written = write_outputs(plan, records, everything)
    return Results(
        records=with_imported(list(records.values()), everything),
        folder=store.folder,
        n_computed=len(to_fit),
        n_unfinished=len(plan.jobs) - len(records),
        parts=parts,
        written=written,
    )


@contextmanager
def following(
    jobs: Sequence[Job], store: RecordStore, finished: Callable[[Job, Record], object]
) -> Iterator[None]:
    """Follow jobs by the records that appear, which works under every launcher."""
    waiting = {store.path(*job.key): job for job in jobs}
    # A job that is being retried still has its old record.
    earlier = {job.key: store.get(*job.key) for job in jobs}

    def poll() -> None:
        for path in waiting.keys() & store.paths():
            record = store.get(*waiting[path].key)
            if record is not None and record != earlier[waiting[path].key]:
                finished(waiting.pop(path), record)

    try:
        with repeating(poll, _POLL_SECONDS):
            yield
    finally:
        poll()


def _limits_passed(plan: Plan, store: RecordStore) -> dict[str, dict[str, Any]]:
    """The outcome of each experiment whose further repeats would pass a limit as one has."""
    return {
        job.experiment.cell: {"skipped": record.skipped, "limit": record.limit}
        for job in plan.jobs
        if (record := store.get(*job.key))
        and record.limit
        and Limits.of(plan.settings).settle(record)
    }


def _compute(launch: Launch, jobs: list[Job], listener: Listener) -> None:
    with listener.computing(len(jobs)), following(jobs, launch.worker.store, listener.finished):
        try:
            launch.run(jobs)
        except LauncherError as error:
            listener.warn(f"The launcher stopped: {error}")


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".launch-", dir=folder))
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _record(store: RecordStore, job: Job) -> Record | None:
    """The stored record, with this command's titles and number of repeats."""
    record = store.get(*job.key)
    if record is None:
        return None
    described = {name: getattr(job.experiment, name) for name in ("titles", "role", "cite")}
    if any(getattr(record, name) != value for name, value in described.items()):
        # These need no refit, but later reports must see them.
        store.put(record := record.model_copy(update=described | {"reused": datetime.now(UTC)}))
    return record.model_copy(update=job.experiment.shared_fields())


def _make_current(store: RecordStore, cells: set[str]) -> list[Record]:
    """Let these cells supersede any others of their configs, in later reports too.

    Returns the folder's current records.
    """
    stored, _ = store.read_all()
    superseded = cells - {record.cell for record in current(stored)}
    now = datetime.now(UTC)
    for record in stored:
        if record.cell in superseded:
            store.put(record.model_copy(update={"reused": now}))
    return current(stored, in_use=cells)


def write_outputs(
    plan: Plan, records: Mapping[tuple[str, int], Record], everything: list[Record]
) -> tuple[list[PartResults], list[Path]]:
    """Write `results.csv` of `everything`, and the tables, figures and clusters of `records`."""
    folder = plan.settings.output_folder
    written = [folder / "results.csv"]
    write_results(everything, written[0])
    parts = [
        _rendered(part, with_imported(found, everything))
        for part in plan.parts
        if (found := [records[job.key] for job in part.jobs if job.key in records])
    ]
    written += [path for part in parts for it in part.outputs for path in it.write(folder)]
    return parts, list(dict.fromkeys(written)) + _write_assignments(records.values(), folder)


def with_imported(records: list[Record], everything: Iterable[Record]) -> list[Record]:
    """The records, and those that were imported for any of their protocols."""
    imported = [record for record in everything if record.imported]
    protocols = {_protocol_of(record) for record in records} if imported else set()
    return records + [record for record in imported if _protocol_of(record) in protocols]


def _protocol_of(record: Record) -> tuple[str, str]:
    return protocol_key(record.config), record.data_checksum


def _rendered(part: PlannedPart, records: list[Record]) -> PartResults:
    outputs, left_out = [], {}
    for planned in part.outputs:
        try:
            outputs.append(planned.render(records))
        except NothingToShowError as reason:
            left_out[planned.output.name] = str(reason)
    return PartResults(records, outputs, left_out)


def _write_assignments(records: Iterable[Record], folder: Path) -> list[Path]:
    """Clusters of unlabelled data: a file per experiment, with a column per repeat."""
    tables: dict[Path, dict[str, dict[str, int]]] = {}
    for record in records:
        if record.assignments:
            path = folder / f"clusters-{record.config['method']['name']}-{record.cell[:8]}.csv"
            tables.setdefault(path, {})[f"repeat_{record.repeat}"] = record.assignments
    for path, columns in tables.items():
        ids = next(iter(columns.values()))
        rows = ([sample, *(found[sample] for found in columns.values())] for sample in ids)
        write_atomically(path, to_csv([["id", *columns], *rows]).encode("utf-8-sig"))
    return list(tables)
