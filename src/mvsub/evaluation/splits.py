"""Which samples take part, which train and which are scored.

A split is called as `split(data, rng)`, and returns the training samples and the test samples, each
as a mask of shape (n,). A sample without a label is in neither.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, ClassVar, TypeAlias

import numpy as np
from pydantic import Field

from mvsub.data.containers import UNLABELLED, Dataset, UnpairedData, find_names
from mvsub.evaluation.draw import ProtocolError, Task
from mvsub.numerics.arrays import Indices, Mask

Split: TypeAlias = Callable[[Any, np.random.Generator], tuple[Mask, Mask]]


@dataclass(frozen=True)
class PerClassAndView:
    """`per_class` random samples of each class in each of `views` train; their others test.

    This is `split=per_class`, and `task1` to `task9`, for recognition. `views=None` is all.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digit_poses")
        >>> train, test = PerClassAndView(per_class=5)(data, np.random.default_rng(0))
        >>> int(train.sum()), int(test.sum())
        (200, 1597)
    """

    tasks: ClassVar[tuple[Task, ...]] = ("recognition",)

    per_class: Annotated[int, Field(ge=1)] = 10
    views: list[str | int] | None = None

    def __call__(self, data: UnpairedData, rng: np.random.Generator) -> tuple[Mask, Mask]:
        labels = _labels(data)
        used = _in_views(data, self.views) & (labels != UNLABELLED)
        cells = labels * len(data.view_names) + data.views
        train = np.zeros_like(used)
        for cell in np.unique(cells[used]):
            members = np.flatnonzero(used & (cells == cell))
            if len(members) < self.per_class:
                label, view = divmod(cell, len(data.view_names))
                raise ProtocolError(
                    f"Class '{data.class_names[label]}' has {len(members)} samples in view "
                    f"'{data.view_names[view]}', fewer than split.per_class={self.per_class}. "
                    "Lower it, or use split=half."
                )
            train[rng.choice(members, self.per_class, replace=False)] = True
        if (train == used).all():
            raise ProtocolError(
                f"split.per_class={self.per_class} leaves nothing to test. Lower it."
            )
        return train, used & ~train


@dataclass(frozen=True)
class ByView:
    """The samples of `train_views` train; those of all other views test.

    This is `split=by_view`, and `v1v2` to `v3v4`, for recognition.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digit_poses")
        >>> train, test = ByView(["right15", "left15"])(data, np.random.default_rng(0))
        >>> [data.view_names[view] for view in np.unique(data.views[test])]
        ['right45', 'left45']
    """

    tasks: ClassVar[tuple[Task, ...]] = ("recognition",)

    train_views: list[str | int]

    def __call__(self, data: UnpairedData, rng: np.random.Generator) -> tuple[Mask, Mask]:
        labelled = _labels(data) != UNLABELLED
        train = _in_views(data, self.train_views)
        if not (labelled & ~train).any():
            raise ProtocolError("split.train_views leaves no view to test on. Name fewer views.")
        return labelled & train, labelled & ~train


@dataclass(frozen=True)
class LabelRatio:
    """floor(`label_ratio` × class size) random samples of each class, or one, keep their labels.

    This is `split=label_ratio`, and `half`. All other labelled samples are scored.

    Examples:
        >>> import mvsub
        >>> train, test = LabelRatio(0.1)(mvsub.load_dataset("digits"), np.random.default_rng(0))
        >>> int(train.sum()), int(test.sum())
        (176, 1621)
    """

    tasks: ClassVar[tuple[Task, ...]] = ("recognition", "semi_supervised")

    label_ratio: Annotated[float, Field(gt=0, lt=1)] = 0.1

    def __call__(self, data: Dataset, rng: np.random.Generator) -> tuple[Mask, Mask]:
        labels = _labels(data)
        train = np.zeros(data.n_samples, dtype=bool)
        for label, share in self._shares(labels).items():
            train[rng.choice(np.flatnonzero(labels == label), max(share, 1), replace=False)] = True
        test = (labels != UNLABELLED) & ~train
        if not test.any():
            raise ProtocolError(
                "Every class has one sample, which leaves nothing to test. Check dataset.labels."
            )
        return train, test

    def caveats(self, data: Dataset) -> list[str]:
        """What a table must say if rare classes get more than their share."""
        labels = _labels(data)
        shares = list(self._shares(labels).values())
        if all(shares):
            return []
        realised = (sum(shares) + shares.count(0)) / np.sum(labels != UNLABELLED)
        return [
            f"A label ratio of {self.label_ratio:g} would leave {shares.count(0)} of the "
            f"{len(shares)} classes without a label. Each gets one, so the realised ratio is "
            f"{realised:.3g}."
        ]

    def _shares(self, labels: Indices) -> dict[int, int]:
        # In binary floating point, 0.29 × 100 would round down to 28.
        ratio = Fraction(str(self.label_ratio))
        classes, sizes = np.unique(labels[labels != UNLABELLED], return_counts=True)
        return {c: math.floor(ratio * int(size)) for c, size in zip(classes, sizes, strict=True)}


@dataclass(frozen=True)
class NoSplit:
    """No label is shown, and every sample that has one is scored.

    This is `split=none`, for clustering.

    Examples:
        >>> import mvsub
        >>> train, test = NoSplit()(mvsub.load_dataset("digits"), np.random.default_rng(0))
        >>> int(train.sum()), int(test.sum())
        (0, 1797)
    """

    tasks: ClassVar[tuple[Task, ...]] = ("clustering",)

    def __call__(self, data: Dataset, rng: np.random.Generator) -> tuple[Mask, Mask]:
        nobody = np.zeros(data.n_samples, dtype=bool)
        return nobody, nobody if data.labels is None else data.labels != UNLABELLED


def subsample(data: Dataset, size: int, rng: np.random.Generator) -> Indices:
    """`size` random samples, in the data's order, with each class in proportion and none lost.

    From the same random numbers, a larger size gives these samples and more.
    """
    groups = np.zeros(data.n_samples, dtype=np.intp) if data.labels is None else data.labels
    if isinstance(data, UnpairedData):
        groups = groups.astype(np.intp) * len(data.view_names) + data.views
    shuffled = rng.permutation(data.n_samples)
    # How far into its group each sample stands. Taking the least keeps the groups' proportions.
    depth = np.empty(data.n_samples)
    for group in np.unique(groups):
        members = groups[shuffled] == group
        depth[members] = np.linspace(0, 1, members.sum(), endpoint=False)
    if size < (needed := max(int(np.sum(depth == 0)), 2)):
        raise ProtocolError(
            f"max_samples={size} is too few to hold each class. Use at least {needed}."
        )
    return np.sort(shuffled[np.argsort(depth, kind="stable")[:size]])


def _labels(data: Dataset) -> Indices:
    if data.labels is None or len(np.setdiff1d(data.labels, [UNLABELLED])) < 2:
        raise ProtocolError(
            "This method needs labels of two or more classes, and the data has none or one. "
            "Name the labels with dataset.labels=…, or use a clustering method."
        )
    return data.labels


def _in_views(data: UnpairedData, names: list[str | int] | None) -> Mask:
    if names is None:
        return np.ones(data.n_samples, dtype=bool)
    wanted = [str(name) for name in names]
    if not {name.casefold() for name in wanted} <= {name.casefold() for name in data.view_names}:
        raise ProtocolError(
            f"The split uses the views {', '.join(wanted)}, but this data set has "
            f"{', '.join(data.view_names)}. Leave out split= for the data set's default."
        )
    return np.isin(data.views, find_names(wanted, data.view_names, "view"))
