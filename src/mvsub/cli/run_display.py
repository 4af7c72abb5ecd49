"""A run as the terminal shows it: notes, progress, tables and what went wrong."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from mvsub.api import carry_out
from mvsub.cli.exits import FAILED
from mvsub.records.record import Record
from mvsub.report.quoted import Quote
from mvsub.report.tables.terminal import print_summary, print_table, table_console
from mvsub.runner.executing import Listener
from mvsub.runner.experiment import Job
from mvsub.runner.limits import repeating
from mvsub.runner.planning import Plan
from mvsub.runner.results import PartResults

_LOG_SECONDS = 60
_MOST_RUNNING_SHOWN = 2
_COLUMNS = (
    "Fitting",
    BarColumn(),
    MofNCompleteColumn(),
    TimeElapsedColumn(),
    TextColumn("{task.fields[left]}", markup=False),
)


class ConsoleListener(Listener):
    """Shows a bar with the time left (in a log, a line a minute), and each failure at once."""

    def __init__(self, console: Console) -> None:
        super().__init__()
        self._console = console
        self._progress = Progress(*_COLUMNS, console=console, transient=True, refresh_per_second=2)
        self._bar = self._progress.add_task("", start=False, left="")
        self._done = self._total = 0
        self._running: list[str] = []
        self._started = time.monotonic()

    def say(self, text: str) -> None:
        self._console.print(text, markup=False, highlight=False, soft_wrap=True)

    @contextmanager
    def computing(self, n_jobs: int) -> Iterator[None]:
        gc.enable()  # `mvsub-run` starts without the collector, but fits leave garbage.
        self._done, self._total, self._started = 0, n_jobs, time.monotonic()
        self._progress.reset(self._bar, total=n_jobs, left="")
        with self._progress if self._console.is_terminal else repeating(self._log, _LOG_SECONDS):
            yield

    def finished(self, job: Job, record: Record) -> None:
        super().finished(job, record)
        self._done += 1
        self._progress.update(self._bar, completed=self._done, left=self._status())

    def progressed(self, running: list[tuple[Job, str]]) -> None:
        shown = running[:_MOST_RUNNING_SHOWN]
        self._running = [f"{job.experiment.titles['method']}: {text}" for job, text in shown]
        self._progress.update(self._bar, left=self._status())

    def _status(self) -> str:
        return "; ".join([self._time_left(), *self._running])

    def _log(self) -> None:
        self.say(f"{self._done}/{self._total} fits; {self._status()}")

    def _time_left(self) -> str:
        if not self._done:
            return "none has finished yet"
        each = (time.monotonic() - self._started) / self._done
        return f"about {timedelta(seconds=round(each * (self._total - self._done)))} left"


def show_run(plan: Plan, command: str) -> int:
    """Carry out a plan, and return the exit code. Only its tables go to standard output."""
    log = ConsoleListener(Console(stderr=True))
    results = carry_out(plan, command, log)
    for part in results.parts:
        _print(part, plan.quotes, table_console())
    log.say(f"Wrote to {results.folder}: {', '.join(path.name for path in results.written)}")
    n_fits = len(plan.jobs)
    n_failed = sum(record.failure is not None for record in results.records)
    if n_failed:
        log.say(
            f"error: {n_failed} of {n_fits} fits failed. Their records hold the details, and "
            "the same command retries them."
        )
    if results.n_unfinished:
        log.say(
            f"error: {results.n_unfinished} of {n_fits} fits did not run. Mend what stopped "
            "the launcher, and run the same command again."
        )
    return FAILED if n_failed or results.n_unfinished else 0


def _print(part: PartResults, quotes: list[Quote], console: Console) -> None:
    if not part.outputs and not part.left_out:
        print_summary(part.records, console, quotes)
    for output in part.outputs:
        for table in output.tables.values():
            print_table(table, console)
    for name, reason in part.left_out.items():
        console.print(Text(f"Skipped {name}: {reason}."))
