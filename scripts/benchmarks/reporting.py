"""A report over 10,000 records, and a finished sweep run again."""

import itertools
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import seconds
from mvsub.records.store import RecordStore

_run = partial(subprocess.run, check=True, capture_output=True)


def report_seconds() -> float:
    """`mvsub report` on 20 data sets × 10 methods × 5 ratios × 10 repeats with made-up scores."""
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        seed, store = RecordStore(Path(folder, "seed")), RecordStore(Path(folder, "many"))
        words = ["dataset=digits", "method=smcc", "repeats=1", f"output_dir={seed.folder}"]
        _run([sys.executable, "-m", "mvsub.cli.run", *words])
        (template,), _ = seed.read_all()
        (store.folder / "records").mkdir(parents=True)
        for data, method, ratio, repeat in itertools.product(*map(range, (20, 10, 5, 10))):
            changes = {
                "dataset": {"name": f"set{data}"},
                "method": {"name": f"method{method}"},
                "split": {"label_ratio": (ratio + 1) / 10},
            }
            config = template.config | {key: template.config[key] | changes[key] for key in changes}
            score = {"accuracy": 0.5 + method / 50 + ratio / 50 + rng.normal(0, 0.02)}
            fields = {
                "config": config,
                "titles": {},
                "repeat": repeat,
                "repeats": 10,
                "scores": score,
            }
            record = template.model_copy(update=fields)
            store.path(record.cell, repeat).write_text(record.model_dump_json())
        return seconds(
            lambda: _run([sys.executable, "-m", "mvsub.cli.main", "report", store.folder])
        )


def rerun_seconds(table1: Path) -> float | None:
    """`experiment=table1` on its finished folder; None if there is none."""
    if not (table1 / "table1.md").exists():
        return None
    command = [sys.executable, "-m", "mvsub.cli.run", "experiment=table1", f"output_dir={table1}"]
    _run(command)  # Completes the table if the code has changed since.
    return seconds(lambda: _run(command))
