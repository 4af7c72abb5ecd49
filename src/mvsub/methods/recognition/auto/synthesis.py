"""Virtual samples for each class that a view lacks, from patchwise linear maps between views."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mvsub.methods.recognition.auto.patches import Patch, ridge_gram
from mvsub.numerics.arrays import Array, Indices

_SOURCE_VIEWS = 2
_VIEWS_SEARCHED = 9
_SAMPLES_PER_CELL = 20
_MOST_SHARED_CLASSES = 64
_FEWEST_SHARED_CLASSES = 2
_MATCHING_RIDGE = 0.05
_MAP_RIDGE = 0.1


@dataclass(frozen=True)
class Transfer:
    """Adding `shift` to the samples `rows` shows them in another `view`."""

    rows: Indices
    view: int
    shift: Array


def transfers(
    X: Array, labels: Indices, views: Indices, patches: list[Patch]
) -> Iterator[Transfer]:
    """Fill each empty class × view cell of the shuffled X from the nearest views that have it."""
    cells: list[dict[int, Indices]] = []
    means = np.empty((views.max() + 1, X.shape[1]))
    for view in range(len(means)):
        rows = np.flatnonzero(views == view)
        cells.append(
            {c: rows[labels[rows] == c][:_SAMPLES_PER_CELL] for c in np.unique(labels[rows])}
        )
        means[view] = X[rows].mean(axis=0)
    for target, present in enumerate(cells):
        supplied: Counter[int] = Counter()
        for source in np.argsort(np.linalg.norm(means - means[target], axis=1))[:_VIEWS_SEARCHED]:
            offered = cells[source]
            shared = [c for c in offered if c in present][:_MOST_SHARED_CLASSES]
            wanted = [c for c in offered if c not in present and supplied[c] < _SOURCE_VIEWS]
            if wanted and len(shared) >= _FEWEST_SHARED_CLASSES:
                supplied.update(wanted)
                before = np.vstack([imitate(X[offered[c]], X[present[c]]) for c in shared])
                after = X[np.concatenate([present[c] for c in shared])]
                rows = np.concatenate([offered[c] for c in wanted])
                yield Transfer(rows, target, predict_shift(before, after, X[rows], patches))


def imitate(A: Array, B: Array) -> Array:
    """For each row of B, the blend of A's rows that is nearest to it.

    Samples of one class in two views are not paired. The blend supplies a partner that agrees in
    what varies within a view, such as lighting, so that a map has only the view left to explain.
    """
    mean = A.mean(axis=0)
    spread = A - mean
    weights = np.linalg.solve(ridge_gram(spread, _MATCHING_RIDGE), spread @ (B - mean).T)
    return mean + weights.T @ spread


def predict_shift(before: Array, after: Array, new: Array, patches: list[Patch]) -> Array:
    """The change of the rows `new`, by a ridge regression of `after − before` in each patch."""
    mean, changes = before.mean(axis=0), after - before
    mean_change = changes.mean(axis=0)
    inputs, outputs, queries = (
        np.ascontiguousarray(rows.T) for rows in (before - mean, changes - mean_change, new - mean)
    )
    shift = np.empty_like(queries)
    for patch in patches:
        context = inputs[patch.context]
        weights = np.linalg.solve(ridge_gram(context, _MAP_RIDGE), context @ outputs[patch.core].T)
        shift[patch.core] = weights.T @ queries[patch.context]
    return shift.T + mean_change
