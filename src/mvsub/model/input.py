"""Bringing new samples into the form of a model's fit, so that each is read as if it were alone."""

import hashlib
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mvsub.data.containers import Dataset, PairedData, Presence, row_numbers
from mvsub.data.errors import DataError
from mvsub.numerics.arrays import Array, Matrix, dense
from mvsub.views.categories import with_fitted_levels
from mvsub.views.cells import bad_rows, filled
from mvsub.views.kinds import Kind
from mvsub.views.names import are_names, find_columns
from mvsub.views.reading import read_views
from mvsub.views.rules import BadCells
from mvsub.views.settling import treat_bad_cells

_OTHER_FORM = (
    "Only one of the model and this file has paired views. Give new data in the form that the "
    "model was fitted on; for images, that includes the fit's dataset.features."
)


@dataclass(frozen=True)
class FittedView:
    """A view as the fit saw it. Format 1 kept nothing beyond `columns`."""

    name: str
    width: int
    columns: tuple[str, ...] | None
    kind: Kind | None = None
    means: NDArray[Any] | None = None
    graph_digest: str | None = None
    categorical: Sequence[str] = ()

    def conform(self, X: Matrix, columns: Sequence[str] | None, present: Presence) -> Matrix:
        """X with the fit's columns, and the fit's means in its stray cells."""
        if columns and self.columns:
            X, columns = with_fitted_levels(X, columns, self.columns, self.categorical, self.name)
        if (order := find_columns(self.columns, columns, self.name)) is not None:
            X = X[:, order]
        if X.shape[1] != self.width:
            graph = " A graph needs a column for each fitted sample." * (self.kind == "graph")
            raise DataError(
                f"The model was fitted on {self.width} features in {self.name}, but this file has "
                f"{X.shape[1]}. Give the same columns; `mvsub inspect` shows how a file is "
                f"read.{graph}"
            )
        return self._filled(X, present)

    def check_own_graph(self, X: Matrix, columns: Sequence[str] | None) -> None:
        """Refuse a graph among a file's own samples, unless they are known to be the fit's."""
        if self.kind != "graph" or (columns and are_names(columns)):
            return
        if graph_digest(X) != self.graph_digest:
            raise DataError(
                f"The graph in {self.name} links this file's samples to one another, but the "
                f"model needs their links to the {self.width} samples of its fit, a column for "
                "each. Give those, or add the new samples to the fit's file and run `mvsub fit` "
                "again. If the columns are the fit's samples, set dataset.kinds=features."
            )

    def _filled(self, X: Matrix, present: Presence) -> Matrix:
        if not _has_strays(X, present):
            return X
        if self.means is None:
            raise DataError(
                f"There are empty, NaN or infinite cells in {self.name}, and this model does not "
                "hold the means of its fit to fill them with. Run `mvsub fit` again, or set "
                "dataset.bad_cells to zero, missing or drop."
            )
        return filled(X, present, self.means)


def graph_digest(X: Matrix) -> str:
    """Equal for equal graphs, however they are stored."""
    rows, columns, weights = sparse.find(X)
    links = np.column_stack([rows, columns, weights])[np.isfinite(weights)]
    return hashlib.sha256(links.astype("<f8").tobytes()).hexdigest()


def categorical_columns(reading: Mapping[str, Any], views: Sequence[str]) -> list[Sequence[str]]:
    """For each view of a fit, the columns that became indicators."""
    found = reading.get("categorical") or ()
    return [found.get(name, ()) if isinstance(found, Mapping) else found for name in views]


def as_dataset(
    Xs: Any, fitted_names: tuple[str, ...], reading: Mapping[str, Any] | None = None
) -> PairedData:
    """Arrays or DataFrames as a file of them would load. Views without names go in order."""
    reading = reading or {}
    categorical = dict(zip(fitted_names, categorical_columns(reading, fitted_names), strict=True))
    given = read_views(Xs, categorical=categorical)[0]
    bad_cells = given.rules.bad_cells
    if bad_cells == "refuse" and reading.get("bad_cells") in get_args(BadCells):
        bad_cells = reading["bad_cells"]
    if bad_cells in ("zero", "missing"):
        given = treat_bad_cells(replace(given, rules=replace(given.rules, bad_cells=bad_cells)))
    matrices, present = given.matrices, given.present
    if bad_cells != "mean" and any(map(_has_strays, matrices, present.T)):
        raise DataError(
            "Some rows hold NaN or infinite cells beside numbers. To give them the means of the "
            "fit, pass mvsub.MultiView(Xs, bad_cells='mean'). A whole row of NaN is a missing view."
        )
    n_samples, n_views = given.present.shape
    in_order = fitted_names if n_views == len(fitted_names) else row_numbers(n_views)
    return PairedData(
        views=matrices,
        view_names=given.names or in_order,
        present=present,
        labels=None,
        class_names=(),
        ids=row_numbers(n_samples),
        feature_names=tuple(columns or () for columns in given.columns),
    )


def unpaired_input(data: Dataset, fitted: FittedView) -> Array:
    """New samples need not name their view, and a table that does not loads as a single view."""
    if not isinstance(data, PairedData):
        X, columns = data.X, data.feature_names
    elif len(data.views) == 1:
        X, columns = dense(data.views[0]), data.feature_names[0] if data.feature_names else None
    else:
        raise DataError(_OTHER_FORM)
    return dense(fitted.conform(X, columns, np.ones(len(X), dtype=bool)))


def paired_input(data: Dataset, fitted: dict[str, FittedView]) -> tuple[list[Matrix], Presence]:
    """The model's views of new samples, and which of them each sample has."""
    if not isinstance(data, PairedData):
        raise DataError(_OTHER_FORM)
    Xs, present = [], np.zeros((data.n_samples, len(fitted)), dtype=bool)
    sources = _view_positions(data, fitted)
    for view, (source, (name, wanted)) in enumerate(zip(sources, fitted.items(), strict=True)):
        if source is None:
            warnings.warn(f"The file has no view '{name}', so it counts as missing.", stacklevel=2)
        if source is None or not data.present[:, source].any():
            X, columns = np.full((data.n_samples, wanted.width), np.nan), None
        else:
            X, present[:, view] = data.views[source], data.present[:, source]
            columns = data.feature_names[source] if data.feature_names else None
            if data.kinds[source] == "graph":
                wanted.check_own_graph(X, columns)
        Xs.append(wanted.conform(X, columns, present[:, view]))
    return Xs, present


def _view_positions(data: PairedData, fitted: dict[str, FittedView]) -> list[int | None]:
    """Where the file has each view: by name if it has those names, and otherwise in order."""
    position = {name.casefold(): index for index, name in enumerate(data.view_names)}
    given, wanted = set(position), {name.casefold() for name in fitted}
    # Only tables name their views for certain; in a .mat file, X2 may just be the second.
    are_tables = data.feature_names and all(view.columns for view in fitted.values())
    if wanted <= given or (given < wanted and are_tables):
        position |= {name: index for index, name in enumerate(data.view_names)}
        return [position.get(name, position.get(name.casefold())) for name in fitted]
    # A lone table is named after its file, which says nothing of the view.
    is_named = given & wanted or (data.feature_names and len(fitted) > 1)
    if len(data.views) != len(fitted) or is_named:
        raise DataError(
            f"The model was fitted on the views {', '.join(fitted)}, but this file has "
            f"{', '.join(data.view_names)}. Give it the same views, named alike."
        )
    return list(range(len(fitted)))


def _has_strays(X: Matrix, present: Presence) -> bool:
    return bool(bad_rows(X, present).any())
