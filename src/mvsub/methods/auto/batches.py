"""Passes over all samples in runs of rows, so that memory does not grow with their number."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from rich.console import Console
from rich.progress import track
from sklearn.utils import gen_batches
from threadpoolctl import threadpool_info, threadpool_limits

_BATCH = 4096
# Fewer samples are done within seconds.
_SHOWN_FROM = 50_000
# Each thread holds a batch.
_MOST_THREADS = 8


def for_each_batch(work: Callable[[slice], None], n_samples: int) -> None:
    """Call `work` with each run of rows, in as many threads as BLAS may use.

    Most of the work is not in matrix products, so whole batches share the cores better than BLAS
    does. A long pass shows a progress bar in a terminal or a notebook.
    """
    runs = list(gen_batches(n_samples, _BATCH))
    if len(runs) == 1:
        work(runs[0])
        return
    allowed = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
    n_threads, console = min([*allowed, _MOST_THREADS]), Console(stderr=True)
    is_shown = n_samples >= _SHOWN_FROM and (console.is_terminal or console.is_jupyter)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(n_threads) as pool:
        # A thread has a heap of its own, and could not reuse the memory that the fit has freed.
        done: Iterable[None] = map(work, runs) if n_threads == 1 else pool.map(work, runs)
        if is_shown:
            title = f"Placing {n_samples:,} samples"
            done = track(done, title, len(runs), console=console, transient=True)
        list(done)
