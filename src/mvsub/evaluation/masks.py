"""Ways to make views incomplete, each with exact counts."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Protocol

import numpy as np
from pydantic import Field

from mvsub.data.containers import Dataset, PairedData, UnpairedData
from mvsub.evaluation.draw import Draw, ProtocolError, Task
from mvsub.numerics.arrays import Mask

_PAIRED: tuple[Task, ...] = ("semi_supervised", "clustering")
_Rate = Annotated[float, Field(ge=0, le=1)]


class Masking(Protocol):
    def __call__(self, data: Any, draw: Draw, rng: np.random.Generator, repeat: int) -> Draw:
        """The same draw with some of the data hidden. The data suits the mask's `tasks`."""


@dataclass(frozen=True)
class ClassMask:
    """`count` random classes leave each training view, and stay in the test set.

    By default that is ten classes, or a fifth of them if there are fewer than fifty.
    """

    tasks: ClassVar[tuple[Task, ...]] = ("recognition",)

    count: Annotated[int, Field(ge=0)] | None = None

    def __call__(
        self, data: UnpairedData, draw: Draw, rng: np.random.Generator, repeat: int
    ) -> Draw:
        assert data.labels is not None
        train = draw.train.copy()
        for view in np.unique(data.views[train]):
            in_view = train & (data.views == view)
            classes = np.unique(data.labels[in_view])
            count = min(10, len(classes) // 5) if self.count is None else self.count
            if count and count > len(classes) - 2:
                raise ProtocolError(
                    f"mask.count={count} leaves fewer than two of the {len(classes)} classes in "
                    f"view '{data.view_names[view]}'. Lower it, or use mask=none."
                )
            train[in_view & np.isin(data.labels, rng.choice(classes, count, replace=False))] = False
        return replace(draw, train=train)


@dataclass(frozen=True)
class _RandomMask:
    """A mask of paired views that needs only their shape."""

    tasks: ClassVar[tuple[Task, ...]] = _PAIRED

    rate: _Rate = 0.3

    def __call__(self, data: PairedData, draw: Draw, rng: np.random.Generator, repeat: int) -> Draw:
        if not data.present.all():
            raise ProtocolError(
                "The data already has missing views, so a further rate would be ambiguous. "
                "Use mask=none, or give the masks with mask=file."
            )
        return replace(draw, present=self.present(data.n_samples, len(data.views), rng))

    def present(self, n_samples: int, n_views: int, random_state: Any = None) -> Mask:
        """Which views each sample keeps, for an estimator's `present`."""
        if n_views < 2:
            raise ProtocolError(
                "A mask needs two or more views, and the data has one. Use mask=none."
            )
        if not 0 <= self.rate <= 1:
            raise ProtocolError(f"The rate must be from 0 to 1, but is {self.rate}.")
        present = np.ones((n_samples, n_views), dtype=bool)
        self._hide(present, np.random.default_rng(random_state))
        return present

    def _hide(self, present: Mask, rng: np.random.Generator) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class SampleMask(_RandomMask):
    """round(`rate` × n) random samples each lose between 1 and V − 1 random views."""

    def _hide(self, present: Mask, rng: np.random.Generator) -> None:
        n, n_views = present.shape
        chosen = rng.choice(n, _share(self.rate, n), replace=False)
        n_lost = rng.integers(1, n_views, size=(len(chosen), 1))
        present[chosen] = rng.permuted(np.arange(n_views) >= n_lost, axis=1)


@dataclass(frozen=True)
class CellMask(_RandomMask):
    """Each view loses round(`rate` × n) random rows, and each sample keeps at least one view."""

    def _hide(self, present: Mask, rng: np.random.Generator) -> None:
        n, n_views = present.shape
        count, most = _share(self.rate, n), n * (n_views - 1) // n_views
        if count > most:
            raise ProtocolError(
                f"mask.rate={self.rate} would leave some samples with none of the {n_views} "
                f"views. Use at most {1000 * most // n / 1000:g}."
            )
        protected = rng.permutation(n) % n_views
        for view in range(n_views):
            present[rng.choice(np.flatnonzero(protected != view), count, replace=False), view] = (
                False
            )


@dataclass(frozen=True)
class FoldMask:
    """Given (n, n_views) presence masks, one per repeat."""

    tasks: ClassVar[tuple[Task, ...]] = _PAIRED

    folds: list[Mask]

    def __call__(self, data: PairedData, draw: Draw, rng: np.random.Generator, repeat: int) -> Draw:
        if repeat >= len(self.folds):
            raise ProtocolError(
                f"The fold file holds {len(self.folds)} masks, one per repeat. "
                f"Use repeats={len(self.folds)} or fewer."
            )
        return replace(draw, present=data.present & self.folds[repeat])


def missing_rates(data: Dataset, draw: Draw) -> dict[str, float]:
    """The realised share of missing `cells`, and of `samples` (or `classes`) that lack a view."""
    if draw.present is not None:
        return _rates(draw.present, "samples")
    assert isinstance(data, UnpairedData)
    assert data.labels is not None
    present = np.zeros((len(data.class_names), len(data.view_names)), dtype=bool)
    present[data.labels[draw.train], data.views[draw.train]] = True
    return _rates(present[:, present.any(axis=0)], "classes")


def _rates(present: Mask, rows: str) -> dict[str, float]:
    return {rows: float(np.mean(~present.all(axis=1))), "cells": float(np.mean(~present))}


def _share(rate: float, n: int) -> int:
    """rate × n, with halves rounded up as MATLAB does."""
    return int(round(rate * n, 9) + 0.5)
