"""A report over 10,000 records, and a finished sweep run again."""

import itertools
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import seconds
from mvsub.config.composing import ConfigOptions
from mvsub.config.overrides import parse_overrides
from mvsub.records.store import RecordStore
from mvsub.runner.planning import make_plan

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
                "titles": {"method": f"method{method}"},
                "repeat": repeat,
                "repeats": 10,
                "scores": score,
            }
            record = template.model_copy(update=fields)
            store.path(record.cell, repeat).write_text(record.model_dump_json())
        return seconds(
            lambda: _run([sys.executable, "-m", "mvsub.cli.main", "report", store.folder])
        )


def resume_seconds(n_cells: int, repeats: int) -> float:
    """CPU seconds of `mvsub-run` on a finished sweep, whose records are copies of two real ones."""
    command = [sys.executable, "-m", "mvsub.cli.run"]
    with tempfile.TemporaryDirectory() as folder:
        store = RecordStore(Path(folder))
        words = ["dataset=msrcv1", "method=concat_kmeans", f"output_dir={folder}"]
        _run([*command, *words, "method.n_init=1", "repeats=2"])
        # Only the first repeat has a sketch for t-SNE, which makes it much larger.
        first, later = store.read_all()[0]
        words += [f"method.n_init=range(1,{n_cells // 5 + 1})", "seed=range(5)"]
        words += [f"repeats={repeats}"]
        with ConfigOptions() as options:
            plan = make_plan(options, parse_overrides(words, multirun=True), multirun=True)
        for job in plan.jobs:
            fields = job.experiment.shared_fields | {"repeat": job.repeat}
            record = (later if job.repeat else first).model_copy(update=fields)
            store.path(*job.key).write_text(record.model_dump_json())
        return seconds(lambda: _run([*command, "-m", *words]), clock=_cpu_of_children)


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def rerun_seconds(table1: Path) -> float | None:
    """`experiment=table1` on its finished folder; None if there is none."""
    if not (table1 / "table1.md").exists():
        return None
    command = [sys.executable, "-m", "mvsub.cli.run", "experiment=table1", f"output_dir={table1}"]
    _run(command)  # Completes the table if the code has changed since.
    return seconds(lambda: _run(command))
