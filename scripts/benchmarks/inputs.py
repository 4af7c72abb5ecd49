"""The inputs that the benchmarks time methods on."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from mvsub.data.catalogue import load_dataset
from mvsub.evaluation.masks import ClassMask
from mvsub.evaluation.problems import RecognitionProblem, SemiSupervisedProblem, Steps
from mvsub.evaluation.protocol import Protocol
from mvsub.evaluation.splits import LabelRatio, PerClassAndView
from mvsub.methods.preprocessing import PrincipalAxes, UnitLength
from mvsub.numerics.arrays import Array, Indices, Matrix, dense

_POSES: dict[str, list[str | int] | None] = {
    "task1": ["C05", "C07"],
    "task4": ["C05", "C09", "C27"],
    "task9": None,
}


@dataclass(frozen=True)
class Input:
    """Views with samples as rows. Recognition has a single matrix, and each sample's pose."""

    Xs: list[Matrix]
    labels: Indices
    truth: Indices
    poses: Indices | None = None

    @property
    def dense(self) -> list[Array]:
        return [dense(X) for X in self.Xs]

    def half(self) -> "Input":
        poses = None if self.poses is None else self.poses[::2]
        return Input([X[::2] for X in self.Xs], self.labels[::2], self.truth[::2], poses)

    def fit(self, method: Any) -> Any:
        if self.poses is not None:
            return method.fit(self.Xs[0], self.labels, views=self.poses)
        return method.fit(self.Xs[:1] if method.single_view else self.Xs, self.labels)


@cache
def faces(task: str, *, raw: bool = False) -> Input:
    """The first repeat of a CMU-PIE task, on principal axes or as raw pixels of unit length."""
    protocol = Protocol(
        task="recognition",
        data=load_dataset("cmu_pie"),
        data_name="cmu_pie",
        seed=0,
        split=PerClassAndView(views=_POSES[task]),
        mask=ClassMask(),
    )
    problem = protocol.trial(0).problem.prepare(Steps(UnitLength() if raw else PrincipalAxes()))
    assert isinstance(problem, RecognitionProblem)
    return Input([problem.X], problem.labels, problem.labels, problem.views)


def named(name: str) -> Input:
    """The first repeat of a CMU-PIE task, or of a paired data set with 10% labels."""
    if name in _POSES:
        return faces(name)
    data = load_dataset(name)
    trial = Protocol(
        task="semi_supervised", data=data, data_name=name, seed=0, split=LabelRatio()
    ).trial(0)
    assert isinstance(trial.problem, SemiSupervisedProblem)
    assert data.labels is not None
    return Input(trial.problem.Xs, trial.problem.labels, data.labels[trial.draw.order])


def synthetic(n: int, *, unpaired: bool) -> Input:
    """Ten unequal, overlapping classes in 12 dimensions, seen through three non-linear views.

    Paired views have 100, 300 and 500 features, and 10% of the labels. Unpaired ones have 500.
    """
    world, rng = np.random.default_rng(0), np.random.default_rng(n)
    centres = world.normal(size=(10, 12))
    truth = rng.choice(10, n, p=np.arange(6, 16) / 105)
    latent = centres[truth] + 0.7 * rng.normal(size=(n, 12))

    def view(points: Array, width: int) -> Array:
        X = np.tanh(points @ world.normal(size=(12, width)) / np.sqrt(12))
        X += rng.normal(size=X.shape)
        return X

    if not unpaired:
        labels = np.where(rng.random(n) < 0.1, truth, -1)
        return Input([view(latent, width) for width in (100, 300, 500)], labels, truth)
    poses, X = rng.integers(3, size=n), np.empty((n, 500))
    for pose in range(3):
        X[poses == pose] = view(latent[poses == pose], 500)
    return Input([X], truth, truth, poses)
