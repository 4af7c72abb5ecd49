"""Measuring the memory that a fit takes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

_POLL_SECONDS = 0.02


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

    with repeating(look, _POLL_SECONDS):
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
