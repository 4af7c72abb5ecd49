"""The papers' clustering methods, timed side by side with another git revision."""

from collections.abc import Iterator

from benchmarks import inputs
from benchmarks.revisions import WORKING_TREE, Fit, source_at

# A row's estimator, and how many of HW's views it gets.
METHODS = {
    "DSS-MSC": ("DSSMSC", 6),
    "LMSC": ("LMSC", 6),
    "LRR": ("LRR", 1),
    "AMGL": ("AMGLClustering", 6),
    "MLAN": ("MLANClustering", 6),
}


def compare(revision: str, only: str, threads: int) -> Iterator[dict[str, str]]:
    """A row of CPU seconds per method."""
    Xs = inputs.named("hw").dense
    with source_at(revision) as old:
        for name, (estimator, n_views) in METHODS.items():
            if only.casefold() in name.casefold():
                fit = Fit(estimator, (Xs[:n_views],), params={"n_clusters": 10, "random_state": 0})
                before, now = (fit.cpu_seconds(source, threads) for source in (old, WORKING_TREE))
                times = {revision: f"{before:.1f}", "Now": f"{now:.1f}"}
                yield {"Method": name} | times | {"Ratio": f"{before / now:.2f}"}
