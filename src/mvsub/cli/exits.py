"""How the commands end when something is wrong: one message, no traceback."""

import io
import os
import sys
from collections.abc import Callable

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def exit_code(command: Callable[[], int], if_interrupted: str = "") -> int:
    """Run a command. With MVSUB_DEBUG=1, errors keep their tracebacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has every script.
    try:
        return command()
    except KeyboardInterrupt:
        print(f"\nInterrupted. {if_interrupted}".rstrip(), file=sys.stderr)
        return INTERRUPTED
    except (ValueError, ArithmeticError, MemoryError, OSError) as error:
        if os.environ.get("MVSUB_DEBUG") == "1":
            raise
        print(f"error: {error}{_cure(error)}", file=sys.stderr)
        return BAD_INPUT


def _cure(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno:
        return ". Check the path, its permissions and the free disk space, then run it again."
    return ""
