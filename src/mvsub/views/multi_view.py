"""Paired views as one object that scikit-learn can split by row."""

import copy
from dataclasses import replace
from typing import Any, Literal, NoReturn, Self

import numpy as np

from mvsub.numerics.arrays import Mask, Matrix
from mvsub.views.batch_names import with_batches
from mvsub.views.categories import Categorical, listed_columns
from mvsub.views.kinds import Kind, KindChoice
from mvsub.views.reading import read_views
from mvsub.views.rules import DataError, LabelCopies, Lookalikes, Rules, ZeroRows
from mvsub.views.settling import settle
from mvsub.views.views import Views

_BY_SAMPLE = "A MultiView is indexed by sample. Its `views` are a list of matrices."


class MultiView:
    """Paired views with the choices of how to read them, indexed by sample as scikit-learn needs.

    A fit remembers the choices, with its means and levels, and reads new samples by them. A part
    of a MultiView keeps its samples' links to all others in a graph. A fit reads the links within
    the part, and a prediction the links to the fitted samples.

    Args:
        Xs: A list or dict of (n_samples, n_features) arrays, sparse matrices or DataFrames.
        present: (n_samples, n_views); whether each sample has each view, besides rows of NaN.
        kinds: "features", "counts" or "graph" for each view, as a list or by name. By default
            they are judged once, on all samples.
        batch: (n_samples,); the name or number of each sample's batch. A fit removes the
            differences between batches, and its new samples must name theirs too.
        bad_cells: For NaN or infinite cells beside numbers: "refuse", fill with the column's
            "mean" or with "zero", or count the view as "missing".
        zero_rows: Whether a row of zeros is a "missing" view or data to "keep". "auto" takes it
            as missing where the view's other rows make it implausible.
        categorical: "onehot" gives each level in DataFrames' columns of text or categories a
            feature of 0 and 1. A list does so for just those columns.
        id_prefix: Match the rows of DataFrames by this many leading characters of their ids.
        id_pattern: Match them by the part of each id that this regular expression finds.
        lookalikes: For ids that nearly match: "refuse", "merge" or "keep" them apart.
        label_copies: Whether a classifier should "drop" or "keep" columns that only recode y.

    Examples:
        >>> import numpy as np
        >>> X = MultiView([np.eye(6, 2) + 1, np.eye(6, 3) + 1])
        >>> X[:4]
        MultiView(4 samples; views of features, features)
    """

    def __init__(
        self,
        Xs: Any,
        present: Any = None,
        kinds: KindChoice = None,
        *,
        batch: Any = None,
        bad_cells: Literal["refuse", "mean", "zero", "missing"] = "refuse",
        zero_rows: ZeroRows = "auto",
        categorical: Categorical = None,
        id_prefix: int | None = None,
        id_pattern: str | None = None,
        lookalikes: Lookalikes = "refuse",
        label_copies: LabelCopies = "drop",
    ) -> None:
        if bad_cells not in ("refuse", "mean", "zero", "missing"):
            raise DataError(
                f"bad_cells is {bad_cells!r}. Choose from: refuse, mean, zero, missing."
            )
        rules = Rules(
            bad_cells=bad_cells,
            zero_rows=zero_rows,
            lookalikes=lookalikes,
            label_copies=label_copies,
            id_prefix=id_prefix,
            id_pattern=id_pattern,
        )
        views, positions = read_views(Xs, present, categorical, rules)
        check_listed(categorical, views)
        views = with_batches(views, batch)
        # The cells wait for a fit, whose means fill them: a part must not see those of the whole.
        for_now = replace(rules, bad_cells="keep") if bad_cells in ("refuse", "mean") else rules
        views = settle(replace(views, rules=for_now), kinds, positions)
        self._whole = replace(views, columns=_with_named_links(views), rules=rules)
        self._rows = np.arange(views.n_samples)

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
        return self.for_fit().as_list()

    @property
    def present(self) -> Mask:
        """(n_samples, n_views); whether each sample has each view."""
        return self._whole.present[self._rows]

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return self._whole.kinds

    @property
    def ids(self) -> Any:
        """The samples' pandas Index, or None if no view is a DataFrame."""
        return None if self._whole.ids is None else self._whole.ids[self._rows]

    def for_fit(self) -> Views:
        """These samples with their links to one another."""
        return self._whole.take(self._rows)

    def as_views(self) -> Views:
        """These samples with their links to all, among which a model finds those of its fit."""
        return self._whole.rows(self._rows)


def check_listed(categorical: Categorical, views: Views) -> None:
    """Refuse a name in `categorical` that no view has."""
    found = {name.casefold() for names in views.categorical for name in names}
    for name in listed_columns(categorical):
        if name.casefold() not in found:
            raise DataError(
                f"categorical names {name!r}, which is no column of a DataFrame here. Give "
                "'onehot', or a list of columns."
            )


def _with_named_links(views: Views) -> tuple[tuple[str, ...] | None, ...]:
    """The views' columns, with names for a graph's, so that a part can find those of a fit."""
    if "graph" not in views.kinds:
        return views.columns
    # With the total, so that the rows of another data set do not pass for the fitted ones.
    numbering = tuple(f"row {row} of {views.n_samples}" for row in range(views.n_samples))
    pairs = zip(views.columns, views.kinds, strict=True)
    return tuple((names or numbering) if kind == "graph" else names for names, kind in pairs)
