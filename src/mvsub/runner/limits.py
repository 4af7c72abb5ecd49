"""Measuring the time and memory that a fit takes, and holding it to its limits."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Self

import psutil

from mvsub.config.keys import RunSettings
from mvsub.records.record import Record

_MEMORY_POLL_SECONDS = 0.02
_LIMIT_POLL_SECONDS = 0.1
_UNITS = {"time_limit": "time limit of {:g} s", "memory_limit": "memory limit of {:g} GB"}


@dataclass
class Memory:
    """How far the process's resident memory has risen above where it started."""

    peak_bytes: int = 0


@contextmanager
def memory_watched() -> Iterator[Memory]:
    process, memory = psutil.Process(), Memory()
    start = process.memory_info().rss

    def look() -> None:
        memory.peak_bytes = max(memory.peak_bytes, process.memory_info().rss - start)

    with repeating(look, _MEMORY_POLL_SECONDS):
        yield memory
    look()


@contextmanager
def repeating(action: Callable[[], object], seconds: float) -> Iterator[None]:
    """Call `action` every so often in another thread, while the block runs."""
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(seconds):
            action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@dataclass(frozen=True)
class Limits:
    """Seconds of wall time and gigabytes; None for no limit."""

    time_limit: float | None = None
    memory_limit: float | None = None

    @classmethod
    def of(cls, settings: RunSettings) -> Self:
        return cls(settings.time_limit, settings.memory_limit)

    def __bool__(self) -> bool:
        return any(asdict(self).values())

    def is_final(self, record: Record | None) -> bool:
        """Whether there is no point in running a stored repeat again under these limits."""
        if record is None or not record.limit:
            return record is not None and record.succeeded
        limits = asdict(self)
        return all(limits[key] and limits[key] <= passed for key, passed in record.limit.items())

    @contextmanager
    def watched(self, when_passed: Callable[[dict[str, float]], object]) -> Iterator[None]:
        """Call `when_passed` with a limit, from another thread, if the block passes it."""
        if not self:
            yield
            return
        start = time.monotonic()

        def check() -> None:
            used = {"time_limit": time.monotonic() - start, "memory_limit": memory.peak_bytes / 1e9}
            for key, limit in asdict(self).items():
                if limit and used[key] > limit:
                    when_passed({key: limit})

        with memory_watched() as memory, repeating(check, _LIMIT_POLL_SECONDS):
            yield


def limit_reason(limit: dict[str, float]) -> str:
    """Why a fit that passed a limit has no result."""
    ((key, value),) = limit.items()
    return f"Over the {_UNITS[key].format(value)}."
