"""Fitting an estimator with the code of another git revision, to compare CPU times.

The fit runs in a new process, which executes this file and imports mvsub from the given folder.
"""

import math
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

import mvsub

_ROOT = Path(__file__).parents[2]
WORKING_TREE = _ROOT / "src"


@dataclass(frozen=True)
class Fit:
    """`mvsub.<estimator>(**params).fit(*args, **kwargs)`, on input that needs no class of ours."""

    estimator: str
    args: Sequence[Any]
    kwargs: dict[str, Any] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)

    def cpu_seconds(self, source: Path, threads: int = 1) -> float:
        """The fit's CPU time with the package in `source`."""
        return self.cost(source, threads)[0]

    def cost(self, source: Path, threads: int = 1) -> tuple[float, float]:
        """The fit's CPU time, and its process's peak GB with the interpreter and the data."""
        done = subprocess.run(
            [sys.executable, "-P", __file__],
            input=pickle.dumps(vars(self) | {"threads": threads}),
            env=os.environ | {"PYTHONPATH": str(source)},
            stdout=subprocess.PIPE,
            check=True,
        )
        seconds, peak = map(float, done.stdout.split()[-2:])
        return seconds, peak


@contextmanager
def source_at(revision: str) -> Iterator[Path]:
    """A temporary copy of the revision's tree; yields its `src` folder."""
    archive = subprocess.run(["git", "archive", revision], cwd=_ROOT, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"git cannot export '{revision}': {archive.stderr.decode().strip()}")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder, "src")


def _time_fit(job: dict[str, Any]) -> float:
    method = getattr(mvsub, job["estimator"])(**job["params"])
    with threadpool_limits(job["threads"]):
        start = time.process_time()
        method.fit(*job["args"], **job["kwargs"])
        return time.process_time() - start


def _peak_gb() -> float:
    """Linux's own figure, as `getrusage` would count the parent's peak too. Elsewhere, NaN."""
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) * 1024 / 1e9 if found else math.nan


if __name__ == "__main__":
    print(_time_fit(pickle.load(sys.stdin.buffer)), _peak_gb())
