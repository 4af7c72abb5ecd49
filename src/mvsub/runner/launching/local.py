"""Running jobs on this machine.

A general process pool would lose every running fit when one process dies, and its processes
would outlive a command that is killed. Here each process has a pipe of its own, and ends with it.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from dataclasses import dataclass

from mvsub.runner.launching.launcher import Batch, Death, pack
from mvsub.runner.worker import Worker

_CHILD = "mvsub.runner.launching.child"


@dataclass(frozen=True)
class Processes:
    """Runs the batches in `count` other processes, even if that is one."""

    worker: Worker
    count: int

    @property
    def shares_memory(self) -> bool:
        return self.count > 1

    def run(self, batches: list[Batch]) -> list[Death | None]:
        queue, packed = deque(enumerate(batches)), pack(self.worker)
        deaths: list[Death | None] = [None] * len(batches)
        lanes = [_Lane(packed) for _ in batches[: self.count]]

        def work(lane: _Lane) -> None:
            with closing(lane), suppress(IndexError):
                while True:
                    index, batch = queue.popleft()
                    deaths[index] = lane.run(batch)

        with ThreadPoolExecutor(len(lanes)) as threads:
            try:
                for done in as_completed([threads.submit(work, lane) for lane in lanes]):
                    done.result()
            finally:
                queue.clear()
                for lane in lanes:
                    lane.stop()
        return deaths


class _Lane:
    """One worker process at a time, which is replaced if it dies."""

    def __init__(self, worker: bytes) -> None:
        self._worker = worker
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run(self, batch: Batch) -> Death | None:
        messages = [self._worker] * (self._process is None) + [pickle.dumps(batch)]
        process = self._process = self._process or _start()
        assert process.stdin
        assert process.stdout
        if self._stopped:
            return None
        try:
            for message in messages:
                pickle.dump(message, process.stdin)
            process.stdin.flush()
            error = pickle.load(process.stdout)
        except (EOFError, OSError):
            return Death(_cause(self.close()))
        if error is not None:
            raise error
        return None

    def stop(self) -> None:
        """End the process at once, from any thread."""
        self._stopped = True
        if process := self._process:
            process.kill()

    def close(self) -> int:
        """Let the process end, and return its exit code."""
        if (process := self._process) is None:
            return 0
        with suppress(OSError), process:  # Closing its pipe ends it.
            pass
        self._process = None
        return process.wait()


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", _CHILD],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(entry or "." for entry in sys.path)},
        start_new_session=True,  # Ctrl-C is the command's to handle.
    )


def _cause(code: int) -> str:
    how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    return (
        f"The process died ({how}), most often for lack of memory. Use fewer samples, a leaner "
        "method or a machine with more memory."
    )
