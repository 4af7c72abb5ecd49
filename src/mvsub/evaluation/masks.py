"""Ways to make views incomplete, each with exact counts.

A mask is called as `mask(data, rng)`. For paired data it returns which views each sample keeps, of
shape (n, n_views). For recognition it gets the training samples, and returns which stay, (n,).
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Annotated, Any, ClassVar, TypeAlias

import numpy as np
from pydantic import Field, SkipValidation

from mvsub.data.containers import PairedData, UnpairedData
from mvsub.evaluation.draw import PAIRED_TASKS, ProtocolError, Rate, Task, find_views, share
from mvsub.numerics.arrays import Mask

Masking: TypeAlias = Callable[[Any, np.random.Generator], Mask]


@dataclass(frozen=True)
class ClassMask:
    """`count` random classes leave each training view, and stay in the test set.

    This is `mask=classes`, for recognition. By default ten classes leave, or a fifth of them if
    there are fewer than fifty.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digit_poses")
        >>> kept = ClassMask(count=3)(data, np.random.default_rng(0))
        >>> len(set(data.labels[kept & (data.views == 0)]))
        7
    """

    tasks: ClassVar[tuple[Task, ...]] = ("recognition",)

    count: Annotated[int, Field(ge=0)] | None = None

    def __call__(self, data: UnpairedData, rng: np.random.Generator) -> Mask:
        """Which of these training samples stay, of shape (n,)."""
        assert data.labels is not None
        kept = np.ones(data.n_samples, dtype=bool)
        for view in np.unique(data.views):
            in_view = data.views == view
            classes = np.unique(data.labels[in_view])
            count = min(10, len(classes) // 5) if self.count is None else self.count
            if count and count > len(classes) - 2:
                raise ProtocolError(
                    f"mask.count={count} leaves fewer than two of the {len(classes)} classes in "
                    f"view '{data.view_names[view]}'. Lower it, or use mask=none."
                )
            leaving = rng.choice(classes, count, replace=False)
            kept[in_view & np.isin(data.labels, leaving)] = False
        return kept


@dataclass(frozen=True)
class _OneRateMask:
    """A mask of paired views that needs only their shape."""

    tasks: ClassVar[tuple[Task, ...]] = PAIRED_TASKS

    rate: Rate = 0.3

    def __call__(self, data: PairedData, rng: np.random.Generator) -> Mask:
        """Which views each sample keeps, of shape (n, n_views)."""
        _refuse_incomplete(data)
        return self.present(data.n_samples, len(data.views), rng)

    def present(self, n_samples: int, n_views: int, random_state: Any = None) -> Mask:
        """Draw a mask of shape (n_samples, n_views) outside a run, for an estimator's `present`."""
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
class SampleMask(_OneRateMask):
    """round(`rate` × n) random samples each lose between 1 and V − 1 of their V views.

    This is `mask=samples`.

    Examples:
        >>> present = SampleMask(rate=0.25).present(40, 3, random_state=0)
        >>> int((~present.all(axis=1)).sum())
        10
    """

    def _hide(self, present: Mask, rng: np.random.Generator) -> None:
        n, n_views = present.shape
        chosen = rng.choice(n, share(self.rate, n), replace=False)
        n_lost = rng.integers(1, n_views, size=(len(chosen), 1))
        present[chosen] = rng.permuted(np.arange(n_views) >= n_lost, axis=1)


@dataclass(frozen=True)
class CellMask(_OneRateMask):
    """Each view loses round(`rate` × n) random rows, and each sample keeps at least one view.

    This is `mask=cells`.

    Examples:
        >>> present = CellMask(rate=0.25).present(40, 3, random_state=0)
        >>> (~present).sum(axis=0).tolist()
        [10, 10, 10]
    """

    def _hide(self, present: Mask, rng: np.random.Generator) -> None:
        n, n_views = present.shape
        count, most = share(self.rate, n), n * (n_views - 1) // n_views
        if count > most:
            raise ProtocolError(
                f"mask.rate={self.rate} would leave some samples with none of the {n_views} "
                f"views. Use at most {1000 * most // n / 1000:g}."
            )
        protected = rng.permutation(n) % n_views
        for view in range(n_views):
            lost = rng.choice(np.flatnonzero(protected != view), count, replace=False)
            present[lost, view] = False


@dataclass(frozen=True)
class PerViewMask:
    """Each view loses its own share of rows, and each sample keeps at least one view.

    This is `mask=per_view`.

    Args:
        rates: A rate for each view in order, or rates by a view's name or its number from 1. A
            view that is not named stays complete.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digits")
        >>> present = PerViewMask({"fourier": 0.5})(data, np.random.default_rng(0))
        >>> (~present).sum(axis=0).tolist()
        [0, 0, 899]
    """

    tasks: ClassVar[tuple[Task, ...]] = PAIRED_TASKS

    # Checked against the views, which gives a better message.
    rates: SkipValidation[Sequence[float] | Mapping[str | int, float]]

    def __call__(self, data: PairedData, rng: np.random.Generator) -> Mask:
        """Which views each sample keeps, of shape (n, n_views)."""
        _refuse_incomplete(data)
        n, rates = data.n_samples, self._rate_of_each(data.view_names)
        n_kept = [n - share(rate, n) for rate in rates]
        if sum(n_kept) < n:
            raise ProtocolError(
                f"mask.rates would leave some samples with none of the {len(rates)} views. They "
                f"add up to {sum(rates):g}; lower that to at most {len(rates) - 1}."
            )
        # Each sample takes one of the rows that stay, and that view of it is then safe.
        protected = rng.permutation(np.repeat(np.arange(len(rates)), n_kept))[:n]
        present = np.ones_like(data.present)
        for view, count in enumerate(n_kept):
            lost = rng.choice(np.flatnonzero(protected != view), n - count, replace=False)
            present[lost, view] = False
        return present

    def _rate_of_each(self, names: Sequence[str]) -> list[float]:
        if isinstance(self.rates, Mapping):
            views = find_views(self.rates, names, "mask.rates")
            by_view = dict(zip(views, self.rates.values(), strict=True))
            rates = [by_view.get(view, 0.0) for view in range(len(names))]
        else:
            rates = list(self.rates) if np.ndim(self.rates) else []
        if len(rates) != len(names):
            raise ProtocolError(
                f"mask.rates is {self.rates}, but the views are {', '.join(names)}. List a rate "
                f"for each of the {len(names)}, or name one, as in mask.rates.{names[-1]}=0.5."
            )
        if not all(isinstance(rate, Real) and 0 <= float(rate) < 1 for rate in rates):
            raise ProtocolError(
                f"mask.rates must each be at least 0 and below 1, but are {rates}. To leave a "
                "view out altogether, use dataset.views."
            )
        return rates


@dataclass(frozen=True)
class FoldMask:
    """Given masks of shape (n, n_views), one per repeat, that are true where a view is present.

    `mask=file` reads them from a file.

    Examples:
        >>> folds = [SampleMask(0.5).present(40, 2, random_state=seed) for seed in range(3)]
        >>> FoldMask(folds).fold(2).shape
        (40, 2)
    """

    tasks: ClassVar[tuple[Task, ...]] = PAIRED_TASKS

    folds: list[Mask]

    def fold(self, repeat: int) -> Mask:
        """The mask of a repeat, which counts from 0."""
        if repeat >= len(self.folds):
            raise ProtocolError(
                f"The fold file holds {len(self.folds)} masks, one per repeat. "
                f"Use repeats={len(self.folds)} or fewer."
            )
        return self.folds[repeat]


def _refuse_incomplete(data: PairedData) -> None:
    if not data.present.all():
        raise ProtocolError(
            "The data already has missing views, so a further rate would be ambiguous. "
            "Use mask=none, or give the masks with mask=file."
        )
