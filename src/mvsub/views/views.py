"""`Views`, the one form of paired views, and the list in which they pass from step to step."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import is_
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from mvsub.numerics.arrays import Indices, Mask, Matrix
from mvsub.views.indexes import in_sample_order
from mvsub.views.kinds import Kind, erase, settle_kinds, take_samples
from mvsub.views.rules import DEFAULT_RULES, Rules

if TYPE_CHECKING:
    from mvsub.views.batches import BatchCorrection


@dataclass(frozen=True)
class Views:
    """One float64 matrix per view, dense or CSR, which a method must not change in place.

    Attributes:
        matrices: (n_samples, n_features) for each view.
        present: `present[i, v]` says whether sample i has view v. When a method gets the views,
            rows that are absent hold zeros, and so do their columns in a graph.
        kinds: "features", "counts" or "graph" for each view. A graph has a column for each fitted
            sample, so it is square in a fit. It may be directed, weighted or dense.
        aligned: (n_samples,); True where a row's views are known to belong to one sample. In the
            other rows, any view but the first may be another sample's. None if the fit was not
            told.
        names: Each view's name; empty if the views came as a list.
        columns: For each view, its column names or None. A graph's columns are named by sample.
        ids: The samples' pandas Index, if they have one. The runner gives none, since row numbers
            would betray a file's order.
        is_merged: Whether the ids were gathered from several views into an order of our making,
            which nothing without ids can be expected to follow.
        categorical: For each view, the columns of its source that became indicators.
        batches: (n_samples,); the name of each sample's batch, if the user gave them.
        correction: What has been done to the matrices to remove the differences between batches.
        rules: The user's choices about how the views are read.
        is_settled: Whether it has been decided which rows of zeros are missing views.
        is_matched: Whether a `Schema` has matched these samples to a fit.
    """

    matrices: list[Matrix]
    present: Mask
    kinds: tuple[Kind, ...] = ()
    aligned: Mask | None = None
    names: tuple[str, ...] = ()
    columns: tuple[tuple[str, ...] | None, ...] = ()
    ids: Any = None
    is_merged: bool = False
    categorical: tuple[tuple[str, ...], ...] = ()
    batches: NDArray[np.str_] | None = None
    correction: "BatchCorrection | None" = None
    rules: Rules = DEFAULT_RULES
    is_settled: bool = False
    is_matched: bool = False

    def __post_init__(self) -> None:
        if not self.kinds:
            object.__setattr__(self, "kinds", settle_kinds(self.matrices, self.present))
        if not self.columns:
            object.__setattr__(self, "columns", (None,) * len(self.matrices))
        if not self.categorical:
            object.__setattr__(self, "categorical", ((),) * len(self.matrices))

    @property
    def n_samples(self) -> int:
        return len(self.present)

    @property
    def widths(self) -> list[int]:
        return [X.shape[1] for X in self.matrices]

    @property
    def precision(self) -> np.dtype[Any]:
        return np.result_type(*(X.dtype for X in self.matrices))

    def title(self, view: int) -> str:
        """What a message calls a view."""
        return view_title(self.names, view)

    def sample_name(self, row: int) -> str:
        """What a message calls a sample."""
        return f"row {row}" if self.ids is None else str(self.ids[row])

    def rows(self, rows: Indices | slice) -> Self:
        """These samples. A graph keeps a column for every fitted sample."""
        return self._with_rows(rows, matrices=[X[rows] for X in self.matrices])

    def take(self, rows: Indices) -> Self:
        """These samples, for a fit of their own. A graph keeps the links among them."""
        matrices, columns = [], []
        for X, kind, names in zip(self.matrices, self.kinds, self.columns, strict=True):
            matrices.append(take_samples(X, kind, rows))
            columns.append(tuple(names[i] for i in rows) if names and kind == "graph" else names)
        return self._with_rows(rows, matrices=matrices, columns=tuple(columns))

    def select(self, chosen: list[int]) -> Self:
        """These views, in this order."""
        return replace(
            self,
            matrices=[self.matrices[view] for view in chosen],
            present=self.present[:, chosen],
            kinds=tuple(self.kinds[view] for view in chosen),
            names=self.names and tuple(self.names[view] for view in chosen),
            columns=tuple(self.columns[view] for view in chosen),
            categorical=tuple(self.categorical[view] for view in chosen),
            correction=self.correction and self.correction.select(chosen),
        )

    def in_order(self, values: Any, name: str) -> Any:
        """`values`, which have a row for each sample, matched by their index if they have one."""
        return in_sample_order(values, self.ids, name, is_merged=self.is_merged, rules=self.rules)

    def handled(self) -> Self:
        """As a step that has a `Schema` passes them on: later steps need not decide anything."""
        return replace(self, batches=None, correction=None, is_settled=True, is_matched=True)

    def as_list(self) -> "ViewList":
        """The views as the next step takes them, with NaN in the absent rows of dense ones."""
        matrices, columns = [], []
        for X, rows, names in zip(self.matrices, self.present.T, self.columns, strict=True):
            matrices.append(erase(X, ~rows, blank=np.nan))
            columns.append(names if names and len(names) == X.shape[1] else None)
        source = replace(self, matrices=matrices, columns=tuple(columns), categorical=())
        return ViewList(matrices, self.kinds, source)

    def _with_rows(self, rows: Indices | slice, **changes: Any) -> Self:
        for name in ("present", "aligned", "ids", "batches"):
            if (values := getattr(self, name)) is not None:
                changes[name] = values[rows]
        return replace(self, **changes)


class ViewList(list[Any]):
    """A plain list of matrices, one for each view, that also says what they are.

    A `Pipeline` and a user's own code pass views on as a list. This one spares the next step from
    deciding again what an earlier one has settled.

    Attributes:
        kinds: Each view's kind, or None to leave it to the rule.
        source: The views that it was made from, if more than their kinds is known.
    """

    def __init__(
        self, matrices: Iterable[Any], kinds: Iterable[Kind | None], source: Views | None = None
    ) -> None:
        super().__init__(matrices)
        self.kinds, self.source = tuple(kinds), source
        self._described = tuple(self)

    def is_intact(self) -> bool:
        """Whether it still holds the matrices that it was made with."""
        return len(self) == len(self._described) and all(map(is_, self, self._described))


def kinds_of(Xs: Any) -> tuple[Kind | None, ...] | None:
    """The kinds that come with Xs, if any do."""
    return Xs.kinds if isinstance(Xs, ViewList) and Xs.is_intact() else None


def view_title(names: tuple[str, ...], view: int) -> str:
    return f"view {names[view]!r}" if names else f"view {view}"


def capitalised(title: str) -> str:
    """A title at the start of a sentence. Unlike `str.capitalize`, it leaves the name alone."""
    return title[0].upper() + title[1:]
