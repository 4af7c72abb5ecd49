"""Following a sweep by the records that appear, which works under every launcher."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from mvsub.runs.store import RecordStore
from mvsub.runs.worker import Job

_POLL_SECONDS = 0.5
_LOG_SECONDS = 60


class _Watcher:
    def __init__(self, jobs: list[Job], store: RecordStore, progress: Progress) -> None:
        self.store, self.progress, self.total = store, progress, len(jobs)
        self.waiting = {store.path(*job.key): job for job in jobs}
        # A job that is being retried still has its old record.
        self.earlier = {job.key: store.get(*job.key) for job in jobs}
        self.reported: set[tuple[str, str]] = set()
        self.bar = progress.add_task("", total=self.total, left="")
        self.started = self.logged = time.monotonic()

    def poll(self) -> None:
        for path in self.waiting.keys() & self.store.paths():
            job = self.waiting[path]
            record = self.store.get(*job.key)
            if record is None or record == self.earlier[job.key]:
                continue
            del self.waiting[path]
            if record.failure:
                self._report(job, job.experiment.cell, "failed", record.failure.message)
            # A grid would repeat a warning for each of its points. The records keep them all.
            for warning in record.warnings:
                self._report(job, record.config["method"]["name"], "warning", warning)
        self._show()

    def _report(self, job: Job, scope: str, kind: str, message: str) -> None:
        """Print a message once in its scope, whatever numbers it holds."""
        if (key := (scope, re.sub(r"\d+", "", message))) not in self.reported:
            self.reported.add(key)
            self._print(f"{kind}: {job.experiment.name}, repeat {job.repeat}: {message}")

    def _show(self) -> None:
        done, now = self.total - len(self.waiting), time.monotonic()
        seconds_left = round((now - self.started) * len(self.waiting) / max(done, 1))
        left = f"about {timedelta(seconds=seconds_left)} left" if done else ""
        self.progress.update(self.bar, completed=done, left=left)
        if self.progress.disable and now - self.logged > _LOG_SECONDS:
            self.logged = now
            self._print(f"{done}/{self.total} fits; {left or 'none has finished yet'}")

    def _print(self, text: str) -> None:
        self.progress.console.print(text, markup=False, highlight=False, soft_wrap=True)


@contextmanager
def watching(jobs: list[Job], store: RecordStore, console: Console) -> Iterator[None]:
    """Show a bar with the time left (in a log, a line a minute), and each failure at once."""
    columns = (
        "Fitting",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        "{task.fields[left]}",
    )
    progress = Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=2,
    )
    watcher, stop = _Watcher(jobs, store, progress), threading.Event()

    def follow() -> None:
        while not stop.wait(_POLL_SECONDS):
            watcher.poll()

    thread = threading.Thread(target=follow, daemon=True)
    if not progress.disable:
        progress.start()
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        watcher.poll()
        if not progress.disable:
            progress.stop()
