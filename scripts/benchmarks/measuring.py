"""Time and memory, each measured in a process of its own."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

_Result = TypeVar("_Result")


def seconds(
    action: Callable[[], object],
    *,
    enough: float = 2,
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    """The least time of up to three runs, stopping once they have taken `enough` seconds."""
    times: list[float] = []
    while not times or (len(times) < 3 and sum(times) < enough):
        start = clock()
        action()
        times.append(clock() - start)
    return min(times)


def peak_gb() -> float:
    """This process's largest resident size so far, with the interpreter and the data."""
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def gemm_rate(dtype: str) -> float:
    """Floating-point operations per second in a large matrix product."""
    A, B = np.random.default_rng(0).random((2, 1500, 1500)).astype(dtype)
    return 2 * 1500**3 / seconds(lambda: A @ B)


def isolated(threads: int, function: Callable[..., _Result], *args: Any) -> _Result:
    """The function's result, computed in a new process with so many threads."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.solvers"])
    with ProcessPoolExecutor(1, mp_context=context) as pool:
        return pool.submit(_limited, threads, function, *args).result()


def _limited(threads: int, function: Callable[..., _Result], *args: Any) -> _Result:
    with threadpool_limits(threads):
        return function(*args)
