"""Gathering what explains a fit on a user's file: its views, a map and the marker features."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mvsub.data.containers import Dataset, PairedData, find_names
from mvsub.data.errors import DataError
from mvsub.diagnostics.associations import as_numbers
from mvsub.diagnostics.markers import Contrast, group_z_scores, markers
from mvsub.diagnostics.plain_space import principal_scores, view_kernel
from mvsub.diagnostics.sampling import some_rows
from mvsub.model.model import Model, feature_names
from mvsub.model.reviewing import Review, value_text
from mvsub.numerics.arrays import Array, Indices, dense
from mvsub.numerics.scaling import unit_rows
from mvsub.report.findings import (
    Explanation,
    HeatRow,
    MappedColumn,
    MappedSample,
    Marker,
    ViewSummary,
)

_MAPPED_SAMPLES, _MAPPED_AXES, _MAPPED_COLUMNS = 1500, 30, 12
_MARKERS_PER_VIEW = 20
# The heat map has about so many rows, and at most so many for a group in a view.
_HEAT_ROWS, _HEAT_ROWS_PER_GROUP = 40, 4


def colouring_column(data: Dataset, name: str) -> str:
    """The column of the sample table that the user means."""
    if data.samples is None:
        raise DataError(
            f"There is no sample table, so the map cannot be coloured by '{name}'. Name the table "
            "with dataset.samples=FILE."
        )
    columns = list(map(str, data.samples.columns))
    return columns[find_names([name], columns, "column of the sample table called")[0]]


def explain(review: Review, source: str, warned: list[str], colour_by: str | None) -> Explanation:
    """`warned` are the warnings that the fit gave, and `colour_by` is a `colouring_column`."""
    model, data = review.model, review.data
    codes = np.unique(review.found, return_inverse=True)[1]
    rows = some_rows(np.ones(data.n_samples, dtype=bool), _MAPPED_SAMPLES)
    points, space = _points(model, data, rows)
    contrasts = _contrasts(data, codes)
    return Explanation(
        source=source,
        method=model.name,
        settings=_settings(model),
        views=list(_view_summaries(model, data)),
        samples=[MappedSample(data.ids[i], int(codes[i]), review.confidence[i]) for i in rows],
        points=np.asarray(points, dtype=np.float64),
        space=space,
        columns=list(_mapped_columns(review, rows, colour_by)),
        colour_by=colour_by,
        markers=_markers(data, contrasts, [group.name for group in review.findings.groups]),
        heat_map=list(_heat_map(data, contrasts, codes)),
        notes=list(dict.fromkeys([*data.cautions, *data.notes])),
        warnings=list(dict.fromkeys(warned)),
    )


def _settings(model: Model) -> dict[str, str]:
    steps = {"preprocess": model.preprocess, "impute": model.impute}
    parameters = model.method.get_params(deep=False)
    settings = {f"method.{name}": str(value) for name, value in parameters.items()}
    return settings | {name: repr(step) for name, step in steps.items() if step is not None}


def _view_summaries(model: Model, data: Dataset) -> Iterator[ViewSummary]:
    if not isinstance(data, PairedData):
        sizes = np.bincount(data.views, minlength=len(data.view_names)).tolist()
        for name, size in zip(data.view_names, sizes, strict=True):
            yield ViewSummary(name, "features", data.X.shape[1], size, None)
        return
    weights: Any = getattr(model.method, "view_weights_", None)
    is_weighed = np.shape(weights) == (len(data.views),) and np.sum(weights) > 0
    for view, (name, X) in enumerate(zip(data.view_names, data.views, strict=True)):
        weight = float(weights[view] / np.sum(weights)) if is_weighed else None
        n_present = int(data.present[:, view].sum())
        yield ViewSummary(name, data.kinds[view], X.shape[1], n_present, weight)


def _points(model: Model, data: Dataset, rows: Indices) -> tuple[Array, str]:
    """A method's spectral embedding would be no check on it: that shows its clusters by design."""
    method = model.method
    if hasattr(method, "transform") and hasattr(method, "embedding_"):
        return dense(method.embedding_[rows]), "the method's joint space of the views"
    if hasattr(method, "gallery_") and not isinstance(data, PairedData):
        with warnings.catch_warnings(action="ignore"):
            features = method.transform(model.features(data.X[rows]))
        return unit_rows(features), "the features that the method learned"
    views, K = data.as_views(), np.zeros((len(rows), len(rows)))
    for X, has, kind in zip(views.matrices, views.present[rows].T, views.kinds, strict=True):
        if has.any():
            K[np.ix_(has, has)] += view_kernel(X[rows[has]].astype(np.float64), kind)
    return principal_scores([K], _MAPPED_AXES), "the scaled views side by side"


def _mapped_columns(review: Review, rows: Indices, colour_by: str | None) -> Iterator[MappedColumn]:
    """The columns with the largest effects, and the one that was asked for."""
    if review.data.samples is None:
        return
    table = review.data.samples.rename(columns=str).iloc[rows]
    readings = {test.column: test.reading for test in review.findings.tests}
    names = list(readings)[:_MAPPED_COLUMNS]
    if colour_by is not None and colour_by not in names:
        names.append(colour_by)
    for name in names:
        numbers = None if readings.get(name) == "levels" else as_numbers(table[name])
        texts = [None if pd.isna(value) else value_text(value) for value in table[name]]
        yield MappedColumn(name, texts, None if numbers is None else numbers.to_numpy())


def _contrasts(data: Dataset, codes: Indices) -> dict[int, list[Contrast]]:
    """Each group's markers in each view. The columns of a graph are samples, so it has none."""
    views = data.as_views()
    return {
        view: list(markers(X, views.present[:, view], codes, _MARKERS_PER_VIEW))
        for view, X in enumerate(views.matrices)
        if views.kinds[view] != "graph"
    }


def _view_name(data: Dataset, view: int) -> str:
    return data.view_names[view] if isinstance(data, PairedData) else "all"


def _markers(
    data: Dataset, contrasts: dict[int, list[Contrast]], groups: list[str]
) -> list[Marker]:
    by_group: list[list[Marker]] = [[] for _ in groups]
    for view, found in contrasts.items():
        view_name, names = _view_name(data, view), feature_names(data, view)
        for group, feature, effect, inside, outside in found:
            marker = Marker(groups[group], view_name, names[feature], effect, inside, outside)
            by_group[group].append(marker)
    return [marker for of_group in by_group for marker in of_group]


def _heat_map(
    data: Dataset, contrasts: dict[int, list[Contrast]], codes: Indices
) -> Iterator[HeatRow]:
    """View by view, the features in which each group in turn is highest."""
    views, n_groups = data.as_views(), codes.max() + 1
    for view, found in contrasts.items():
        count = np.clip(_HEAT_ROWS // (n_groups * len(contrasts)), 1, _HEAT_ROWS_PER_GROUP)
        features: list[int] = []
        for group in range(n_groups):
            own = [it for it in found if it.group == group and it.feature not in features]
            # A group that is high in nothing is shown by what it is lowest in.
            own.sort(key=lambda it: it.effect < 0)
            features += [it.feature for it in own[:count]]
        if features:
            names, features = feature_names(data, view), features[:_HEAT_ROWS]
            means = group_z_scores(views.matrices[view], views.present[:, view], codes, features)
            for feature, row in zip(features, means.tolist(), strict=True):
                yield HeatRow(_view_name(data, view), names[feature], row)
