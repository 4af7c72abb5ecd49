"""Records with chosen scores, for testing reports without running a method."""

import copy
from datetime import UTC, datetime
from pathlib import Path

from mvsub.records.record import Failure, Record
from mvsub.runner.results import Results

DEFAULTS = {
    "dataset": {"name": "hw", "_target_": "load", "views": None},
    "split": {"name": "label_ratio", "_target_": "split", "label_ratio": 0.1},
    "mask": {"name": "none"},
    "pairing": {"name": "none"},
    "noise": {"name": "none"},
    "preprocess": {"name": "none"},
    "impute": {"name": "none"},
    "classifier": {"name": "knn", "k": 1},
    "tune": {"name": "none"},
    "method": {"name": "smcc", "_target_": "method", "lam": 1.0},
    "view": None,
    "shuffle_labels": False,
    "order": "shuffled",
    "max_samples": None,
    "seed": 0,
    "threads": 1,
}
FAILURE = Failure(message="ValueError: too few samples", traceback="Traceback: <line 1>")


def cell(method, scores, settings=None, **fields):
    """One record per score: an accuracy, a dict of scores, None for a failure, or a skip's reason.

    `settings` has dotted keys, which count as changed, and groups, which name an option.
    """
    config = copy.deepcopy(DEFAULTS)
    settings = {"method": method} | (settings or {})
    for key, value in settings.items():
        group, _, option = key.partition(".")
        if option:
            config[group][option] = value
        elif not isinstance(config.get(group), dict):
            config[group] = value
        elif group in ("method", "dataset"):
            config[group]["name"] = value
        else:
            config[group] = {"name": value}
    shared = {
        "config": config,
        "data_checksum": f"data-{config['dataset']['name']}",
        "code_checksum": "code",
        "task": "semi_supervised",
        "titles": {"method": method.upper(), "dataset": config["dataset"]["name"].upper()},
        "changed": [key for key in settings if not isinstance(DEFAULTS.get(key), dict)],
        "role": "paper",
        "views": [config["view"]] if config["view"] else ["a", "b"],
        "single_view": config["view"] is not None,
        "repeats": len(scores),
        "command": f"mvsub-run method={method}",
        "versions": {"mvsub": "0.1.0"},
        "finished": datetime(2026, 1, 1, tzinfo=UTC),
        "n_train": 100,
        "n_test": 100,
        "fit_seconds": 1.0,
    }
    return [
        Record(**(shared | _outcome(score) | fields), repeat=repeat)
        for repeat, score in enumerate(scores)
    ]


def results_of(records):
    """What a run that made these records would return."""
    return Results(records=records, folder=Path())


def lines_of(table):
    """Each row's label, then its entries with their marks."""
    return [
        [*row, *(entry.text + entry.marks for entry in entries)]
        for row, entries in zip(table.rows, table.entries, strict=True)
    ]


def _outcome(score):
    if score is None:
        return {"failure": FAILURE}
    if isinstance(score, str):
        return {"skipped": score}
    return {"scores": score if isinstance(score, dict) else {"accuracy": score}}
