"""Our own methods beside other libraries on HW."""

import time
from functools import partial
from pathlib import Path

import numpy as np

import mvsub
from benchmarks import inputs
from benchmarks.inputs import Input
from benchmarks.measuring import seconds
from benchmarks.peer_process import ask
from mvsub.evaluation.scores import clustering_scores
from mvsub.numerics.arrays import Indices


def _cluster(data: Input) -> Indices:
    return data.fit(mvsub.AutoClusterer(n_clusters=len(set(data.truth)), random_state=0)).labels_


def _classify(data: Input) -> Indices:
    return data.fit(mvsub.AutoClassifier(random_state=0)).transduction_


def _recognize(data: Input) -> Indices:
    """HW's views side by side, as one: learn from the labelled samples and predict the others."""
    X, known = np.hstack(data.dense), data.labels >= 0
    return mvsub.AutoRecognizer(random_state=0).fit(X[known], data.labels[known]).predict(X)


# Each task, our method for it, and its peer.
_PAIRS = [
    ("clustering", "auto_cluster", _cluster, "spectral clustering"),
    ("10% labels", "auto_classify", _classify, "Laplace learning"),
    ("supervised", "auto_recognize", _recognize, "shrinkage LDA"),
]


def measure(python: Path, threads: int) -> list[dict[str, str]]:
    """The table's rows. `python` is the interpreter that has the peers installed."""
    data = inputs.named("hw")
    jobs = [(peer, data.dense, data.labels, len(set(data.truth))) for *_, peer in _PAIRS]

    def row(name: str, task: str, taken: float, found: Indices) -> dict[str, str]:
        score = np.mean((found == data.truth)[data.labels == -1])
        if task == "clustering":
            score = clustering_scores(data.truth, found)["accuracy"]
        figures = {"CPU, s": f"{taken:.2f}", "Accuracy, %": f"{100 * score:.1f}"}
        return {"Method": name, "Task": task} | figures

    rows = []
    for (task, name, ours, peer), theirs in zip(_PAIRS, ask(python, threads, jobs), strict=True):
        taken = seconds(partial(ours, data), clock=time.process_time)
        rows.append(row(name, task, taken, ours(data)))
        rows.append(row(f"{theirs['library']}, {peer}", task, theirs["seconds"], theirs["labels"]))
    return rows
