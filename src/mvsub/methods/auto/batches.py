"""Going through many samples a part at a time, so that memory does not grow with them."""

from collections.abc import Iterable

from rich.console import Console
from rich.progress import track
from sklearn.utils import gen_batches

_SIZE = 8192
# Fewer samples are done within seconds.
_SHOWN_FROM = 50_000


def batches(n_samples: int) -> Iterable[slice]:
    """Runs of rows. A long pass shows a progress bar in a terminal or a notebook."""
    runs, console = list(gen_batches(n_samples, _SIZE)), Console(stderr=True)
    if n_samples < _SHOWN_FROM or not (console.is_terminal or console.is_jupyter):
        return runs
    return track(runs, f"Placing {n_samples:,} samples", console=console, transient=True)
