"""Carrying out a plan: compute what is missing, then write the results."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from mvsub.atomic import write_atomically
from mvsub.config.composing import Config, for_launching
from mvsub.config.inputs import protocol_key
from mvsub.config.python_objects import objects_in_use
from mvsub.evaluation.draw import Task
from mvsub.evaluation.scores import task_scores
from mvsub.records.record import Record
from mvsub.records.staleness import current, last_used
from mvsub.records.store import RecordStore
from mvsub.report.cells import gather
from mvsub.report.document import PDF_NAME, compile_pdf
from mvsub.report.outputs import OutputContext
from mvsub.report.rendered import write_files
from mvsub.report.selection import NothingToShowError
from mvsub.report.spreadsheet import to_csv, write_results
from mvsub.runner.experiment import Experiment, Job, config_fingerprint
from mvsub.runner.launching.launch import Launch
from mvsub.runner.launching.launcher import LauncherError
from mvsub.runner.limits import Limits, repeating
from mvsub.runner.loaded_code import outdated_files
from mvsub.runner.planning import Plan, PlannedPart
from mvsub.runner.results import PartResults, Results
from mvsub.runner.worker import Worker

# A record's cell and repeat.
RecordKey: TypeAlias = tuple[str, int]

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

    def progressed(self, running: list[tuple[Job, str]]) -> None:
        """What the running fits have last said of their progress, such as their epoch."""

    def _warn_once(self, job: Job, scope: str, kind: str, message: str) -> None:
        """Tell a message once in its scope, whatever numbers it holds."""
        if (key := (scope, re.sub(r"\d+", "", message))) not in self._told:
            self._told.add(key)
            repeat = "" if kind == "skipped" else f", repeat {job.repeat}"
            self.warn(f"{kind}: {job.experiment.name}{repeat}: {message}")


def execute(plan: Plan, command: str, listener: Listener) -> Results:
    """Compute the plan's missing repeats, and write `results.csv` and the preset's outputs."""
    store, limits = RecordStore(plan.settings.output_folder), Limits.of(plan.settings)
    stored = _read(store, plan)
    missing = [job for job in plan.jobs if not limits.is_final(stored.get(job.key))]
    skips = _skips(missing, stored.values(), limits)
    to_fit = [job for job in missing if job not in skips]
    skipped = f", {len(skips)} skipped" if skips else ""
    listener.say(
        f"Fits: {len(plan.jobs) - len(missing)} stored, {len(to_fit)} to compute{skipped}."
    )
    for job, outcome in skips.items():
        skip = job.experiment.record(job.repeat, command, **outcome)
        store.put(skip)
        listener.finished(job, skip)
    if to_fit:
        with _scratch_in(store.folder) as scratch:
            worker = Worker(
                store, plan.inputs, plan.user_folders, command, scratch, limits, objects_in_use()
            )
            _compute(to_fit, worker, plan.base, listener)
    if missing:
        stored = _read(store, plan)
    records = {}
    for job in plan.jobs:
        if (key := job.key) in stored:
            stored[key] = _described(stored[key], job.experiment, store)
            records[key] = _as_planned(stored[key], job.experiment)
    everything = _make_current(store, stored, {cell for cell, _ in records})
    parts, written = write_outputs(plan, records, everything)
    return Results(
        records=with_imported(list(records.values()), everything),
        folder=store.folder,
        n_computed=len(to_fit),
        n_unfinished=len(plan.jobs) - len(records),
        parts=parts,
        written=written,
        quotes=plan.quotes,
    )


def _read(store: RecordStore, plan: Plan) -> dict[RecordKey, Record]:
    """The folder's whole records. One of the plan's that has lost a result is deleted."""
    stored: dict[RecordKey, Record] = {}
    planned = {job.key for job in plan.jobs}
    for path, record in store.read_each():
        if record is None:
            continue
        key = record.cell, record.repeat
        if key in planned and _lacks_results(record):
            path.unlink(missing_ok=True)
        elif key not in stored or record.succeeded:
            stored[key] = record
    return stored


def _lacks_results(record: Record) -> bool:
    if not record.succeeded:
        return False
    wanted = _score_names(record.task) if record.n_test else set()
    return not (record.predictions and record.scores.keys() >= wanted)


@cache
def _score_names(task: Task) -> set[str]:
    return set(task_scores(task, np.arange(2), np.arange(2)))


def _skips(
    missing: list[Job], stored: Iterable[Record], limits: Limits
) -> dict[Job, dict[str, Any]]:
    """The outcome of each job that cannot run, or would pass a limit as another repeat has."""
    stopped = {it.cell: it for it in stored if it.limit and limits.is_final(it)}
    skips: dict[Job, dict[str, Any]] = {}
    for job in missing:
        if job.skipped:
            skips[job] = {"skipped": job.skipped}
        elif record := stopped.get(job.experiment.cell):
            skips[job] = {"skipped": record.skipped, "limit": record.limit}
    return skips


def _compute(jobs: list[Job], worker: Worker, base: Config, listener: Listener) -> None:
    experiments = {job.experiment for job in jobs}
    files: dict[str, Path] = {}
    for experiment in experiments:
        files |= config_fingerprint(experiment.config).files
    if outdated := outdated_files(files):
        listener.say(f"{outdated[0]} has changed since its import. The fits use it as it is saved.")
    threads = max(experiment.config["threads"] for experiment in experiments)
    config = for_launching(base, threads, worker.scratch)
    # Only a process of its own can be stopped at a limit.
    launch = Launch(config, worker, needs_new_process=bool(outdated or worker.limits))
    with listener.computing(len(jobs)), _following(jobs, worker, listener):
        try:
            launch.run(jobs)
        except LauncherError as error:
            listener.warn(f"The launcher stopped: {error}")


@contextmanager
def _following(jobs: Sequence[Job], worker: Worker, listener: Listener) -> Iterator[None]:
    """Follow jobs by the files that mark them, which works under every launcher."""
    by_marker = {worker.marker(job).name: job for job in jobs}
    waiting = {worker.end_marker(job).name: job for job in jobs}

    def poll() -> None:
        names = {path.name for path in worker.scratch.iterdir()}
        for name in sorted(names & waiting.keys()):
            if record := worker.store.get(*waiting[name].key):
                listener.finished(waiting.pop(name), record)
        running = []
        for name in sorted(names & by_marker.keys()):
            with suppress(OSError):  # The job may have just ended.
                if text := (worker.scratch / name).read_text("utf-8", errors="replace"):
                    running.append((by_marker[name], text))
        listener.progressed(running)

    try:
        with repeating(poll, _POLL_SECONDS):
            yield
    finally:
        poll()


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".launch-", dir=folder))
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _described(record: Record, experiment: Experiment, store: RecordStore) -> Record:
    """The record with this command's titles. They need no refit, but reports must see them."""
    described = {"titles": experiment.titles, "role": experiment.role, "cite": experiment.cite}
    if not _has_values(record, described):
        record = record.model_copy(update=described | {"reused": datetime.now(UTC)})
        store.put(record)
    return record


def _as_planned(record: Record, experiment: Experiment) -> Record:
    """The record with all that this command says of its experiment, such as `repeats`."""
    shared = experiment.shared_fields
    return record if _has_values(record, shared) else record.model_copy(update=shared)


def _has_values(record: Record, values: dict[str, Any]) -> bool:
    return values.items() <= vars(record).items()


def _make_current(
    store: RecordStore, stored: Mapping[RecordKey, Record], cells: set[str]
) -> list[Record]:
    """Let these cells supersede any others of their configs, in later reports too.

    Returns the folder's current records.
    """
    if {cell for cell, _ in stored} == cells:  # The cells of one plan never supersede each other.
        return sorted(stored.values(), key=last_used)
    everything = current(stored.values())
    superseded = cells - {record.cell for record in everything}
    if not superseded:
        return everything
    now = datetime.now(UTC)
    for (cell, _), record in stored.items():
        if cell in superseded:
            store.put(record.model_copy(update={"reused": now}))
    return current(stored.values(), in_use=cells)


def write_outputs(
    plan: Plan, records: Mapping[RecordKey, Record], everything: list[Record]
) -> tuple[list[PartResults], list[Path]]:
    """Write `results.csv` of `everything`, and the tables, figures and clusters of `records`."""
    folder = plan.settings.output_folder
    written = [folder / "results.csv"]
    write_results(everything, written[0])
    context = OutputContext.of(with_imported(list(records.values()), everything), plan.quotes)
    parts = [
        _rendered(part, with_imported(found, everything), context, plan.settings.pdf)
        for part in plan.parts
        if (found := [records[job.key] for job in part.jobs if job.key in records])
    ]
    outputs = [output for part in parts for output in part.outputs]
    written += [path for output in outputs for path in output.write(folder)]
    written += _write_assignments(records.values(), folder)
    if plan.settings.pdf and outputs:
        written += write_files({PDF_NAME: compile_pdf(outputs)}, folder)
    return parts, list(dict.fromkeys(written))


def with_imported(records: list[Record], everything: Iterable[Record]) -> list[Record]:
    """The records, and those that were imported for any of their protocols."""
    imported = [record for record in everything if record.imported]
    protocols = {_protocol_of(record) for record in records} if imported else set()
    return records + [record for record in imported if _protocol_of(record) in protocols]


def _protocol_of(record: Record) -> tuple[str, str]:
    return protocol_key(record.config), record.data_checksum


def _rendered(
    part: PlannedPart, records: list[Record], context: OutputContext, for_pdf: bool
) -> PartResults:
    """A PDF of a part that names no outputs holds what `mvsub report` would make of it."""
    if for_pdf and not part.outputs:
        from mvsub.report.overview import ReportOptions, build_report

        report = build_report(gather(records), ReportOptions(quotes=context.quotes))
        return PartResults(records, report.outputs, {})
    outputs, left_out = [], {}
    for planned in part.outputs:
        try:
            outputs.append(planned.render(records, context))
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
        rows: list[list[object]] = [["id", *columns]]
        for sample in ids:
            rows.append([sample, *(clusters[sample] for clusters in columns.values())])
        write_atomically(path, to_csv(rows).encode("utf-8-sig"))
    return list(tables)
