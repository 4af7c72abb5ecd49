"""The methods of the IMSL paper's tables, timed side by side with another git revision."""

from collections.abc import Iterator
from typing import Any

from benchmarks.inputs import faces
from benchmarks.revisions import WORKING_TREE, Fit, source_at

METHODS: dict[str, tuple[str, dict[str, Any]]] = {
    "LPP": ("LPP", {}),
    "LDA": ("Fisherfaces", {}),
    "LatLRR": ("LatLRR", {}),
    "LRCS": ("LRCS", {}),
    "RMSL": ("RMSL", {}),
    "CLRS1": ("CLRS", {}),
    "CLRS2": ("CLRS", {"low_rank": False}),
    "IMSL": ("IMSL", {}),
    "Stable IMSL": ("StableIMSL", {}),
}


def compare(revision: str, only: str, *, raw: bool, threads: int) -> Iterator[dict[str, str]]:
    """A row of CPU seconds per method, summed over tasks 1, 4 and 9, and then their total."""

    def row(name: str, before: float, now: float) -> dict[str, str]:
        times = {revision: f"{before:.1f}", "Now": f"{now:.1f}", "Ratio": f"{before / now:.1f}"}
        return {"Method": name} | times

    measured = []
    with source_at(revision) as old:
        for name, (estimator, params) in METHODS.items():
            if only.casefold() not in name.casefold():
                continue
            before = now = 0.0
            for task in ("task1", "task4", "task9"):
                data = faces(task, raw=raw or name == "LDA")
                args, seeded = (data.Xs[0], data.labels), params | {"random_state": 0}
                fit = Fit(estimator, args, {"views": data.poses}, seeded)
                before += fit.cpu_seconds(old, threads)
                now += fit.cpu_seconds(WORKING_TREE, threads)
            measured.append((before, now))
            yield row(name, before, now)
    if len(measured) > 1:
        yield row("All", *map(sum, zip(*measured, strict=True)))
