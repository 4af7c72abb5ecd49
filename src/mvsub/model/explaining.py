"""Gathering what explains a fit on a user's file: its views, a map and the marker features."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mvsub.data.containers import Dataset, PairedData
from mvsub.diagnostics.markers import markers
from mvsub.diagnostics.plain_space import principal_scores, view_kernel
from mvsub.diagnostics.sampling import some_rows
from mvsub.model.model import Model, as_views
from mvsub.model.reviewing import Review
from mvsub.numerics.arrays import Array, Indices, dense
from mvsub.numerics.scaling import unit_rows
from mvsub.report.findings import Explanation, Marker, Sample, View

_MAPPED_SAMPLES, _MAPPED_AXES = 1500, 30
_MARKERS_PER_VIEW = 20


def explain(review: Review, source: str, warned: list[str]) -> Explanation:
    """`warned` are the warnings that the fit gave."""
    model, data = review.model, review.data
    codes = np.unique(review.found, return_inverse=True)[1]
    rows = some_rows(np.ones(data.n_samples, dtype=bool), _MAPPED_SAMPLES)
    points, space = _points(model, data, rows)
    return Explanation(
        source=source,
        method=model.name,
        settings=_settings(model),
        views=list(_views(model, data)),
        samples=[Sample(data.ids[i], int(codes[i]), float(review.confidence[i])) for i in rows],
        points=np.asarray(points, dtype=np.float64),
        space=space,
        markers=list(_markers(data, codes, [group.name for group in review.findings.groups])),
        notes=list(dict.fromkeys([*data.cautions, *data.notes])),
        warnings=list(dict.fromkeys(warned)),
    )


def _settings(model: Model) -> dict[str, str]:
    steps = {"preprocess": model.preprocess, "impute": model.impute}
    parameters = model.method.get_params(deep=False)
    return {f"method.{name}": str(value) for name, value in parameters.items()} | {
        name: repr(step) for name, step in steps.items() if step is not None
    }


def _views(model: Model, data: Dataset) -> Iterator[View]:
    if not isinstance(data, PairedData):
        sizes = np.bincount(data.views, minlength=len(data.view_names)).tolist()
        for name, size in zip(data.view_names, sizes, strict=True):
            yield View(name, "features", data.X.shape[1], size, None)
        return
    weights: Any = getattr(model.method, "view_weights_", None)
    is_weighed = np.shape(weights) == (len(data.views),) and np.sum(weights) > 0
    for view, (name, X) in enumerate(zip(data.view_names, data.views, strict=True)):
        weight = float(weights[view] / np.sum(weights)) if is_weighed else None
        yield View(name, data.kinds[view], X.shape[1], int(data.present[:, view].sum()), weight)


def _points(model: Model, data: Dataset, rows: Indices) -> tuple[Array, str]:
    """A method's spectral embedding would be no check on it: that shows its clusters by design."""
    method = model.method
    if hasattr(method, "transform") and hasattr(method, "embedding_"):
        return dense(method.embedding_[rows]), "the method's joint space of the views"
    Xs, present, kinds = as_views(data)
    if hasattr(method, "gallery_") and not isinstance(data, PairedData):
        with warnings.catch_warnings(action="ignore"):
            features = method.transform(model.features(data.X[rows]))
        return unit_rows(features), "the features that the method learned"
    K = np.zeros((len(rows), len(rows)))
    for X, has, kind in zip(Xs, present[rows].T, kinds, strict=True):
        if has.any():
            K[np.ix_(has, has)] += view_kernel(X[rows[has]].astype(np.float64), kind)
    return principal_scores([K], _MAPPED_AXES), "the scaled views side by side"


def _as_written(data: PairedData, view: int) -> list[str]:
    """Letter case matters in a gene's name."""
    spellings = (data.spellings or {}).get(data.view_names[view], {})
    return (
        [spellings.get(name, name) for name in data.feature_names[view]]
        if data.feature_names
        else []
    )


def _markers(data: Dataset, codes: Indices, names: list[str]) -> Iterator[Marker]:
    Xs, present, kinds = as_views(data)
    columns: Sequence[Sequence[str]]
    if isinstance(data, PairedData):
        views = data.view_names
        columns = [_as_written(data, view) for view in range(len(Xs))]
    else:
        views, columns = ("all",), [data.feature_names or ()]
    found = [
        (contrast, view, headings)
        for X, rows, kind, view, headings in zip(Xs, present.T, kinds, views, columns, strict=True)
        if kind != "graph"  # Its columns are samples.
        for contrast in markers(X, rows, codes, _MARKERS_PER_VIEW)
    ]
    for (group, column, *figures), view, headings in sorted(found, key=lambda it: it[0].group):
        feature = headings[column] if headings else f"column {column + 1}"
        yield Marker(names[group], view, feature, *figures)
