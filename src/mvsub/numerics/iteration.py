"""The loop that every iterative solver runs in, and what it leaves behind."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from mvsub.numerics.arrays import Array, Indices

History: TypeAlias = dict[str, list[float]]
StopReason: TypeAlias = Literal["converged", "max_iter", "non_finite", "diverged"]


@dataclass(frozen=True)
class Trace:
    """The measurements of each finished iteration, and why there were no more."""

    history: History
    n_iter: int
    stop_reason: StopReason


@dataclass(frozen=True)
class Stage:
    """What an iterative method had found after one of its steps.

    A method that keeps a list of these as `stages_` has them scored by the runner, after the fit.
    The method therefore sees no label, and its last answer is the one that counts.

    Attributes:
        step: The number of finished epochs or iterations; 0 is the state before the first.
        labels: (n,); each sample's cluster, or its class for a semi-supervised method.
        embedding: (n, d), for t-SNE at this step. A few stages with one are enough.

    Examples:
        >>> stages = [Stage(10, np.array([0, 1, 1])), Stage(20, np.array([0, 0, 1]), np.eye(3))]
        >>> [stage.step for stage in stages if stage.embedding is not None]
        [20]
    """

    step: int
    labels: Indices
    embedding: Array | None = None


def iterate(
    step: Callable[[], Mapping[str, float]], max_iter: int, converged: Callable[[History], bool]
) -> Trace:
    """Call `step` until `converged`, at most `max_iter` times, and collect what it measures.

    An overflow, a failed factorisation or a non-finite measurement ends the loop. A step should
    therefore store its result only once that is known to be finite.
    """
    history: History = {}
    for done in range(max_iter):
        try:
            with np.errstate(over="raise", invalid="raise", divide="raise"):
                measured = step()
        except (FloatingPointError, np.linalg.LinAlgError):
            return Trace(history, done, "non_finite")
        if not all(map(math.isfinite, measured.values())):
            return Trace(history, done, "non_finite")
        for name, value in measured.items():
            history.setdefault(name, []).append(float(value))
        if converged(history):
            return Trace(history, done + 1, "converged")
    return Trace(history, max_iter, "max_iter")


def residual_below(tol: float) -> Callable[[History], bool]:
    """Converged when the measurement `residual` is below `tol`."""
    return lambda history: history["residual"][-1] < tol


def objective_settled(tol: float) -> Callable[[History], bool]:
    """Converged when the measurement `objective` changes by at most the share `tol`."""

    def settled(history: History) -> bool:
        values = history["objective"]
        return len(values) > 1 and abs(values[-1] - values[-2]) <= tol * abs(values[-2])

    return settled


def objective_steady(tol: float, min_iter: int) -> Callable[[History], bool]:
    """Converged, from iteration `min_iter` ≥ 2 on, when `objective` changes by less than `tol`."""

    def steady(history: History) -> bool:
        values = history["objective"]
        return len(values) >= min_iter and abs(values[-1] - values[-2]) < tol

    return steady


def objective_stopped_falling(tol: float) -> Callable[[History], bool]:
    """Converged, from the third iteration on, when `objective` falls by at most the share `tol`."""

    def stopped(history: History) -> bool:
        values = history["objective"]
        return len(values) > 2 and values[-2] - values[-1] <= tol * abs(values[-2])

    return stopped
