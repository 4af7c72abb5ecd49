"""Our paired methods on a million samples: their time beside a git revision's, and their memory.

Each fit runs in a new process, which executes this file and imports mvsub from the given folder.
"""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import confusion_matrix
from sklearn.utils import gen_batches
from threadpoolctl import threadpool_limits

import mvsub

_METHODS = {"auto_cluster": "float64", "auto_classify": "float32"}
_SAMPLES = 1_000_000
_WIDTHS, _CLASSES, _LATENT = (64, 64, 128), 10, 12


def compare(sources: dict[str, Path], only: str) -> Iterator[dict[str, str]]:
    """A row for each method, named folder of code, and number of threads."""
    for name in (name for name in _METHODS if only in name):
        for title, source in sources.items():
            for threads in (1, 2):
                yield {"Method": name, "Code": title} | measure(name, source, threads)


def measure(name: str, source: Path, threads: int) -> dict[str, str]:
    """The figures of one fit with the package in `source`."""
    counts = {f"{library}_NUM_THREADS": str(threads) for library in ("OMP", "OPENBLAS", "MKL")}
    done = subprocess.run(
        [sys.executable, "-P", __file__, name, str(threads)],
        env=os.environ | counts | {"PYTHONPATH": str(source)},
        stdout=subprocess.PIPE,
        check=True,
    )
    return {"Threads": str(threads)} | json.loads(done.stdout)


def _fit(name: str) -> dict[str, str]:
    """The classifier gets 10% of the labels."""
    Xs, truth = _views(_SAMPLES, _METHODS[name])
    before, cpu, wall = _peak_gb(), time.process_time(), time.perf_counter()
    if name == "auto_cluster":
        found = mvsub.AutoClusterer(n_clusters=_CLASSES, random_state=0).fit(Xs).labels_
    else:
        labels = np.where(np.arange(_SAMPLES) % 10, -1, truth)
        found = mvsub.AutoClassifier().fit(Xs, labels).transduction_
    figures = {
        "Wall, s": f"{time.perf_counter() - wall:.1f}",
        "CPU, s": f"{time.process_time() - cpu:.1f}",
        "Data, GB": f"{sum(X.nbytes for X in Xs) / 1e9:.2f}",
        "Added, GB": f"{_peak_gb() - before:.2f}",
    }
    counts = confusion_matrix(truth, found)
    matched = counts[linear_sum_assignment(counts, maximize=True)].sum()
    return figures | {"Accuracy, %": f"{100 * matched / _SAMPLES:.1f}"}


def _peak_gb() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def _views(n: int, dtype: str) -> tuple[list[NDArray[Any]], NDArray[Any]]:
    """Overlapping classes seen through non-linear views, made in parts so that no peak hides."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(_CLASSES, _LATENT))
    maps = [rng.normal(size=(_LATENT, width)) / np.sqrt(_LATENT) for width in _WIDTHS]
    truth = rng.integers(_CLASSES, size=n)
    Xs = [np.empty((n, width), dtype) for width in _WIDTHS]
    for rows in gen_batches(n, 10_000):
        latent = rng.normal(centres[truth[rows]], 0.7)
        for X, A in zip(Xs, maps, strict=True):
            X[rows] = rng.normal(np.tanh(latent @ A))
    return Xs, truth


if __name__ == "__main__":
    with threadpool_limits(int(sys.argv[2])):
        print(json.dumps(_fit(sys.argv[1])))
