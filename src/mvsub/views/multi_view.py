"""Paired views as one object that scikit-learn can split by row."""

import copy
from dataclasses import replace
from typing import Any, NoReturn, Self, get_args

import numpy as np

from mvsub.numerics.arrays import Mask, Matrix
from mvsub.views.categorical import Categorical, listed_columns
from mvsub.views.cells import BadCells, treat_strays
from mvsub.views.kinds import Kind, KindChoice, erase, take_samples
from mvsub.views.paired import GivenViews, as_view_list, read_views
from mvsub.views.view_list import Naming

_BY_SAMPLE = "A MultiView is indexed by sample. Its `views` are a list of matrices."


class MultiView:
    """Paired views whose length and indexing go by sample, for `cross_val_score` and the like.

    A part of it keeps its samples' links to all others in a graph. A fit reads the links within
    the part, and a prediction the links to the fitted samples.

    Args:
        Xs: A list or dict of (n_samples, n_features) arrays, sparse matrices or DataFrames.
        present: (n_samples, n_views); whether each sample has each view, besides rows of NaN.
        kinds: "features", "counts" or "graph" for each view, as a list or by name. By default
            they are judged once, on all samples.
        bad_cells: For stray NaN or infinite cells: "refuse", fill with the column's "mean" or
            with "zero", or count the view as "missing".
        categorical: "onehot" gives each level in DataFrames' columns of text or categories a
            feature of 0 and 1. A list does so for just those columns.

    A fit remembers the last two, with its means and levels, and reads new samples by them.
    """

    def __init__(
        self,
        Xs: Any,
        present: Any = None,
        kinds: KindChoice = None,
        *,
        bad_cells: BadCells = "refuse",
        categorical: Categorical = None,
    ) -> None:
        if bad_cells not in get_args(BadCells):
            choices = ", ".join(get_args(BadCells))
            raise ValueError(f"bad_cells is {bad_cells!r}. Choose from: {choices}.")
        given = read_views(Xs, present, categorical)
        _check_listed(categorical, given)
        whole = given.settled(kinds)
        self._rows = np.arange(len(whole.present))
        # With the total, so that the rows of another data set do not pass for the fitted ones.
        rows = (f"row {row} of {len(self)}" for row in self._rows)
        numbering = tuple(rows) if "graph" in whole.kinds else None
        columns = tuple(
            names or numbering if kind == "graph" else names
            for names, kind in zip(whole.naming.columns, whole.kinds, strict=True)
        )
        matrices, mask = treat_strays(_without_absent_links(whole), whole.present, bad_cells)
        naming = replace(whole.naming, columns=columns)
        whole = replace(whole, matrices=matrices, present=mask, naming=naming, bad_cells=bad_cells)
        if bad_cells == "zero":  # which may turn out to be counts
            known = zip(whole.kinds, given.kinds, strict=True)
            open_kinds = tuple(new if new == "graph" else old for new, old in known)
            whole = replace(whole, kinds=open_kinds).settled(kinds)
        self._whole = replace(whole, matrices=_without_absent_links(whole))

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: Any) -> Self:
        """These samples, by position, slice or mask."""
        if isinstance(rows, str):
            raise TypeError(_BY_SAMPLE)
        part = copy.copy(self)
        part._rows = np.atleast_1d(self._rows[rows])
        return part

    def __iter__(self) -> NoReturn:
        raise TypeError(_BY_SAMPLE)

    def __repr__(self) -> str:
        return f"MultiView({len(self)} samples; views of {', '.join(self.kinds)})"

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of samples and of views."""
        return len(self), len(self.kinds)

    @property
    def views(self) -> list[Matrix]:
        """One matrix for each view. A graph holds the links among these samples."""
        given = self.for_fit()
        return as_view_list(given.matrices, given.present, given.kinds, given.naming)

    @property
    def present(self) -> Mask:
        return self._whole.present[self._rows]

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return self._whole.kinds

    @property
    def ids(self) -> Any:
        """The samples' pandas Index, or None if no view is a DataFrame."""
        ids = self._whole.naming.ids
        return None if ids is None else ids[self._rows]

    def for_fit(self) -> GivenViews:
        naming = self._naming()
        columns = tuple(
            tuple(names[row] for row in self._rows) if names and kind == "graph" else names
            for names, kind in zip(naming.columns, self.kinds, strict=True)
        )
        pairs = zip(self._whole.matrices, self.kinds, strict=True)
        matrices = [take_samples(X, kind, self._rows) for X, kind in pairs]
        naming = replace(naming, columns=columns)
        return replace(self._whole, matrices=matrices, present=self.present, naming=naming)

    def for_prediction(self) -> GivenViews:
        matrices = [X[self._rows] for X in self._whole.matrices]
        return replace(self._whole, matrices=matrices, present=self.present, naming=self._naming())

    def _naming(self) -> Naming:
        return replace(self._whole.naming, ids=self.ids)


def _without_absent_links(given: GivenViews) -> list[Matrix]:
    return [
        erase(X, absent, absent) if kind == "graph" else X
        for X, kind, absent in zip(given.matrices, given.kinds, ~given.present.T, strict=True)
    ]


def _check_listed(categorical: Categorical, given: GivenViews) -> None:
    found = {name.casefold() for names in given.categorical for name in names}
    for name in listed_columns(categorical):
        if name.casefold() not in found:
            raise ValueError(
                f"categorical names {name!r}, which is no column of a DataFrame here. Give "
                "'onehot', or a list of columns."
            )
