"""Carrying out a plan: compute what is missing, then write the results."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from rich.console import Console

from mvsub.atomic import write_atomically
from mvsub.cli.exits import FAILED
from mvsub.cli.launch import Launch
from mvsub.cli.options import Options
from mvsub.cli.plan import Plan
from mvsub.cli.progress import watching
from mvsub.cli.values import quote
from mvsub.report.outputs import write_output
from mvsub.report.results import write_results
from mvsub.report.spreadsheet import to_csv
from mvsub.report.terminal import print_summary
from mvsub.runs.export import export_draws
from mvsub.runs.inputs import protocol_key
from mvsub.runs.record import Record
from mvsub.runs.store import RecordStore, current
from mvsub.runs.worker import Job, Worker


class Execution:
    """Tables go to standard output, and everything else to standard error."""

    def __init__(
        self, plan: Plan, options: Options, hydra_overrides: list[str], command: str
    ) -> None:
        self.plan, self.options, self.command = plan, options, command
        self.hydra_overrides = hydra_overrides
        self.folder = plan.settings.output_folder
        self.store = RecordStore(self.folder)
        self.tables, self.log = Console(), Console(stderr=True)

    def run(self) -> int:
        jobs = self.plan.jobs
        missing = [job for job in jobs if not self.store.has_result(*job.key)]
        for remark in self.plan.remarks:
            self._say(f"note: {remark}")
        self._say(f"Fits: {len(jobs) - len(missing)} stored, {len(missing)} to compute.")
        if self.plan.settings.export_splits:
            self._export_splits()
        if missing:
            self._compute(missing)
        records = {job.key: record for job in jobs if (record := self._record(job))}
        self._write(records)
        if unfinished := len(jobs) - sum(not record.failure for record in records.values()):
            self._say(
                f"error: {unfinished} of {len(jobs)} fits failed or did not finish. Their records "
                "hold the tracebacks, and the same command retries them."
            )
        return FAILED if unfinished else 0

    def _compute(self, jobs: list[Job]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".launch-", dir=self.folder))
        data_dir, folders = self.plan.inputs.data_dir, self.options.user_folders
        worker = Worker(self.store, data_dir, folders, self.command, scratch)
        threads = max(job.experiment.config["threads"] for job in jobs)
        own = [f"threads={threads}", f"hydra.sweep.dir={quote(str(scratch))}"]
        keep_logs = False
        try:
            launch = Launch(self.options.compose(own + self.hydra_overrides), worker)
            with watching(jobs, self.store, self.log):
                try:
                    launch.run(jobs)
                except OSError:
                    raise
                except Exception as error:  # Each launcher has errors of its own.
                    keep_logs = True
                    self._say(f"The launcher stopped: {error}\nIts logs are in {scratch}.")
        finally:
            if not keep_logs:
                shutil.rmtree(scratch, ignore_errors=True)

    def _record(self, job: Job) -> Record | None:
        """The stored record, with this command's titles and number of repeats."""
        record = self.store.get(*job.key)
        return record and record.model_copy(update=job.experiment.shared_fields())

    def _write(self, records: dict[tuple[str, int], Record]) -> None:
        stored, _ = self.store.read_all()
        write_results(
            current(stored, in_use={cell for cell, _ in records}), self.folder / "results.csv"
        )
        written = [self.folder / "results.csv"]
        for part in self.plan.parts:
            found = [records[job.key] for job in part.jobs if job.key in records]
            if found and not part.outputs:
                print_summary(found, self.tables)
            for output in part.outputs if found else ():
                written += write_output(output, found, self.folder, self.tables)
        written += self._write_assignments(list(records.values()))
        self._say(f"Wrote to {self.folder}: {', '.join(path.name for path in written)}")

    def _write_assignments(self, records: list[Record]) -> list[Path]:
        """Clusters of unlabelled data: a file per experiment, with a column per repeat."""
        tables: dict[Path, dict[str, dict[str, int]]] = {}
        for record in records:
            if record.assignments:
                path = (
                    self.folder
                    / f"clusters-{record.config['method']['name']}-{record.cell[:8]}.csv"
                )
                tables.setdefault(path, {})[f"repeat_{record.repeat}"] = record.assignments
        for path, columns in tables.items():
            ids = next(iter(columns.values()))
            rows = ([sample, *(found[sample] for found in columns.values())] for sample in ids)
            write_atomically(path, to_csv([["id", *columns], *rows]).encode("utf-8-sig"))
        return list(tables)

    def _export_splits(self) -> None:
        by_repeats = sorted(self.plan.experiments, key=lambda experiment: experiment.repeats)
        for key, experiment in {protocol_key(it.config): it for it in by_repeats}.items():
            config = experiment.config
            shown = {group: config[group] for group in ("dataset", "split", "mask", "seed")}
            names = [config[group]["name"] for group in ("dataset", "split", "mask")]
            stem = "-".join([*names, hashlib.sha256(key.encode()).hexdigest()[:8]])
            protocol = self.plan.inputs.protocol(config, experiment.task)
            export_draws(
                protocol, experiment.repeats, json.dumps(shown), self.folder / "splits" / stem
            )
            self._say(f"Wrote {self.folder / 'splits' / stem}.mat and .npz")

    def _say(self, text: str) -> None:
        self.log.print(text, markup=False, highlight=False, soft_wrap=True)
