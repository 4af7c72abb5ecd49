"""Published clustering methods beside other libraries' versions of them, on real data."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import mvsub
from benchmarks.measuring import seconds
from benchmarks.peer_matching import MATCHED
from benchmarks.peer_process import ask
from mvsub.evaluation.masks import SampleMask
from mvsub.evaluation.problems import ClusteringProblem
from mvsub.evaluation.protocol import Protocol
from mvsub.evaluation.scores import clustering_scores
from mvsub.evaluation.splits import NoSplit
from mvsub.methods.clustering.observed import standardised_views, unit_views
from mvsub.numerics.arrays import Indices, dense
from mvsub.views.checking import check_views
from mvsub.views.views import Views

# Each method, the scaling that both sides get, and its data. iMML's PIMVC refuses 100Leaves.
METHODS = {
    "CoReg": (standardised_views, ["msrcv1", "cub"]),
    "SNF": (standardised_views, ["msrcv1", "cub"]),
    "NEMO": (standardised_views, ["msrcv1", "leaves100"]),
    "EEIMVC": (standardised_views, ["msrcv1", "leaves100"]),
    "DAIMC": (unit_views, ["msrcv1", "leaves100"]),
    "PIMVC": (unit_views, ["msrcv1", "cub"]),
}
# One repeat on 210 samples says little.
_REPEATS = {"msrcv1": 5, "cub": 1, "leaves100": 1}


def _trial(name: str, data: str, repeat: int) -> tuple[Views, Indices]:
    """Scaled views and their classes. Half of the samples lack views, if the method allows it."""
    trial = Protocol(
        task="clustering",
        data=mvsub.load_dataset(data),
        data_name=data,
        seed=0,
        split=NoSplit(),
        mask=SampleMask(0.5) if getattr(mvsub, name).handles_missing_views else None,
    ).trial(repeat)
    assert isinstance(trial.problem, ClusteringProblem)
    views = check_views(trial.problem.Xs, trial.problem.present)
    scaled = [view.padded(dense(view.X)) for view in METHODS[name][0](views)]
    return replace(views, matrices=scaled), trial.truth


def measure(name: str, data: str, python: Path, threads: int) -> dict[str, str]:
    """One row: means over the repeats at each side's defaults, and the largest differences."""
    trials = [_trial(name, data, repeat) for repeat in range(_REPEATS[data])]
    k = len(set(trials[0][1]))
    jobs = [(name, list(map(dense, views.as_list())), None, k) for views, _ in trials]
    answers, figures, differences = ask(python, threads, jobs), [], []
    for (views, truth), theirs in zip(trials, answers, strict=True):
        model = getattr(mvsub, name)(n_clusters=k, random_state=0)
        taken = seconds(partial(model.fit, views.as_list()), clock=time.process_time)
        scores = [clustering_scores(truth, found) for found in (model.labels_, theirs["labels"])]
        figures.append([*(100 * score["accuracy"] for score in scores), taken, theirs["seconds"]])
        differences.append(MATCHED[name](views, k, theirs))
    accuracy, their_accuracy, taken, their_taken = np.mean(figures, axis=0)
    largest = {what: max(each[what] for each in differences) for what in differences[0]}
    return {
        "Method": name,
        "Peer": answers[0]["library"],
        "Data": data,
        "ACC, ours": f"{accuracy:.1f}",
        "ACC, peer": f"{their_accuracy:.1f}",
        "CPU s, ours": f"{taken:.2f}",
        "CPU s, peer": f"{their_taken:.2f}",
        "Difference": ", ".join(f"{what} {size:.0e}" for what, size in largest.items()),
    }
