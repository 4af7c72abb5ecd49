"""Our own methods beside other libraries on HW."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import mvsub
from benchmarks import inputs
from benchmarks.inputs import Input
from benchmarks.measuring import seconds
from benchmarks.scale import paired_result
from mvsub.evaluation.scores import clustering_scores


def measure(python: Path, threads: int) -> list[dict[str, str]]:
    """The table's rows. `python` is the interpreter that has the peers installed."""
    data = inputs.named("hw")
    results = [
        ("auto_cluster", "clustering", *paired_result("auto_cluster", data)),
        ("auto_classify", "10% labels", *paired_result("auto_classify", data)),
        ("auto_recognize", "supervised", *_recognition_result(data)),
    ]
    with tempfile.TemporaryDirectory() as folder:
        data.save(path := Path(folder, "hw.npz"))
        command: list[str | Path] = [
            python,
            "-P",
            Path(__file__).with_name("peer_methods.py"),
            path,
        ]
        environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
        printed = subprocess.check_output(command, env=environment, text=True)
    for name, task, taken, found in json.loads(printed.splitlines()[-1]):
        if task == "clustering":
            accuracy = clustering_scores(data.truth, np.array(found))["accuracy"]
        else:
            accuracy = float(np.mean((found == data.truth)[data.labels == -1]))
        results.append((name, task, taken, accuracy))
    return [
        {
            "Method": name,
            "Task": task,
            "Fit, s": f"{taken:.2f}",
            "Accuracy, %": f"{100 * score:.1f}",
        }
        for name, task, taken, score in sorted(results, key=lambda result: result[1])
    ]


def _recognition_result(data: Input) -> tuple[float, float]:
    """HW's views side by side, as one: learn from the labelled samples and predict the others."""
    X, known = np.hstack(data.dense), data.labels >= 0
    recognizer = mvsub.AutoRecognizer(random_state=0)
    taken = seconds(lambda: recognizer.fit(X[known], data.labels[known]).predict(X))
    return taken, recognizer.score(X[~known], data.truth[~known])
