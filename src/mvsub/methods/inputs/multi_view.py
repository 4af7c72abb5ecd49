"""Paired views as one object that scikit-learn can split by row."""

import copy
from dataclasses import replace
from typing import Any, NoReturn, Self

import numpy as np

from mvsub.kinds import Kind, KindChoice, erase, take_samples
from mvsub.methods.inputs.paired import GivenViews, as_view_list, read_views
from mvsub.numerics.arrays import Mask, Matrix
from mvsub.view_list import Naming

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
    """

    def __init__(self, Xs: Any, present: Any = None, kinds: KindChoice = None) -> None:
        whole = read_views(Xs, present).settled(kinds)
        self._rows = np.arange(len(whole.present))
        # With the total, so that the rows of another data set do not pass for the fitted ones.
        rows = (f"row {row} of {len(self)}" for row in self._rows)
        numbering = tuple(rows) if "graph" in whole.kinds else None
        columns = tuple(
            names or numbering if kind == "graph" else names
            for names, kind in zip(whole.naming.columns, whole.kinds, strict=True)
        )
        matrices = [
            erase(X, absent, absent) if kind == "graph" else X
            for X, kind, absent in zip(whole.matrices, whole.kinds, ~whole.present.T, strict=True)
        ]
        naming = replace(whole.naming, columns=columns)
        self._whole = replace(whole, matrices=matrices, naming=naming)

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
        return GivenViews(matrices, self.present, self.kinds, replace(naming, columns=columns))

    def for_prediction(self) -> GivenViews:
        matrices = [X[self._rows] for X in self._whole.matrices]
        return GivenViews(matrices, self.present, self.kinds, self._naming())

    def _naming(self) -> Naming:
        return replace(self._whole.naming, ids=self.ids)
