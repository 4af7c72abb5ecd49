"""How the commands end when something is wrong: one message, no traceback."""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
TERMINATED = 143


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which ends a command as tidily as Ctrl-C."""


def exit_code(command: Callable[[], int], if_interrupted: str = "") -> int:
    """Run a command. With MVSUB_DEBUG=1, errors keep their tracebacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has every script.
    try:
        with _tidy_termination():
            return command()
    except KeyboardInterrupt as interruption:
        print(f"\nInterrupted. {if_interrupted}".rstrip(), file=sys.stderr)
        return TERMINATED if isinstance(interruption, _Terminated) else INTERRUPTED
    except (ValueError, ArithmeticError, MemoryError, OSError) as error:
        if os.environ.get("MVSUB_DEBUG") == "1":
            raise
        print(f"error: {error}{_cure(error)}", file=sys.stderr)
        return BAD_INPUT


@contextmanager
def _tidy_termination() -> Iterator[None]:
    def terminate(*_: object) -> NoReturn:
        raise _Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _cure(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno:
        return ". Check the path, its permissions and the free disk space, then run it again."
    return ""
