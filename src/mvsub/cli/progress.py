"""Showing a run's progress on a terminal or in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from mvsub.records.record import Record
from mvsub.records.store import RecordStore
from mvsub.runner.executing import Listener, following
from mvsub.runner.usage import repeating
from mvsub.runner.worker import Job

_LOG_SECONDS = 60
_COLUMNS = (
    "Fitting",
    BarColumn(),
    MofNCompleteColumn(),
    TimeElapsedColumn(),
    "{task.fields[left]}",
)


class ConsoleListener(Listener):
    """Shows a bar with the time left (in a log, a line a minute), and each failure at once."""

    def __init__(self, console: Console) -> None:
        super().__init__()
        self._console = console
        self._progress = Progress(*_COLUMNS, console=console, transient=True, refresh_per_second=2)
        self._bar = self._progress.add_task("", start=False, left="")
        self._done = self._total = 0
        self._started = time.monotonic()

    def say(self, text: str) -> None:
        self._console.print(text, markup=False, highlight=False, soft_wrap=True)

    @contextmanager
    def computing(self, n_jobs: int) -> Iterator[None]:
        self._done, self._total, self._started = 0, n_jobs, time.monotonic()
        self._progress.reset(self._bar, total=n_jobs, left="")
        with self._progress if self._console.is_terminal else repeating(self._log, _LOG_SECONDS):
            yield

    def finished(self, job: Job, record: Record) -> None:
        super().finished(job, record)
        self._done += 1
        self._progress.update(self._bar, completed=self._done, left=self._time_left())

    def _log(self) -> None:
        self.say(f"{self._done}/{self._total} fits; {self._time_left()}")

    def _time_left(self) -> str:
        if not self._done:
            return "none has finished yet"
        each = (time.monotonic() - self._started) / self._done
        return f"about {timedelta(seconds=round(each * (self._total - self._done)))} left"


@contextmanager
def watching(jobs: list[Job], store: RecordStore, console: Console) -> Iterator[None]:
    """Show the progress of jobs that the block runs."""
    listener = ConsoleListener(console)
    with listener.computing(len(jobs)), following(jobs, store, listener.finished):
        yield
