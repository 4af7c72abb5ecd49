"""A method fitted on a user's whole file, with all that applying it to new data needs."""

import warnings
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from mvsub.data.containers import UNLABELLED, Dataset, PairedData, Presence, UnpairedData
from mvsub.data.errors import DataError
from mvsub.diagnostics.drift import DriftWarning, Extent, extents, warn_if_far
from mvsub.diagnostics.plain_space import Centres, centrality, group_centres
from mvsub.model.confidence import Measure, answer, kept_confidence, measure_for_new
from mvsub.model.input import (
    FittedView,
    as_dataset,
    categorical_columns,
    graph_digest,
    paired_input,
    unpaired_input,
)
from mvsub.numerics.arrays import Array, Indices, Matrix
from mvsub.views.cells import column_means
from mvsub.views.kinds import Kind


@dataclass(frozen=True, kw_only=True)
class Model:
    """A method and the steps before it. `class_names` is empty for clusters.

    Attributes:
        reading: The options of `load` that made the features, which new data needs too.
        layout: Those that described the fit's file, which new data may share.
        kinds, means, graph_digests, extents: Of each view. Models of format 1 have none.
        centres: Those of the classes or clusters in `groups`, if the method predicts bare labels.
    """

    name: str
    method: Any
    preprocess: Any = None
    impute: Any = None
    class_names: tuple[str, ...] = ()
    view_names: tuple[str, ...] = ()
    feature_names: Any = None
    widths: tuple[int, ...] = ()
    image_size: tuple[int, int] | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    layout: dict[str, Any] | None = None
    kinds: tuple[Kind, ...] = ()
    means: tuple[Array, ...] = ()
    graph_digests: tuple[str | None, ...] = ()
    extents: list[Extent | None] | None = None
    centres: list[Centres] | None = None
    groups: Indices | None = None

    def fit(self, data: Dataset) -> tuple[Self, Indices]:
        """The fitted model, and the class or cluster of every sample. Given labels are kept."""
        clusters = self.method.task == "clustering"
        model = replace(
            self,
            class_names=() if clusters else data.class_names,
            view_names=data.view_names,
            feature_names=data.feature_names,
            reading=self.reading | (data.reading or {}),
            **_description(data),
        )
        if data.labels is None and not clusters:
            raise DataError(
                f"{self.name} learns from labels, and the file has none. Name them with "
                "dataset.labels=…, or use a clustering method."
            )
        if isinstance(data, UnpairedData):
            found = model._fit_unpaired(data)
        else:
            found = model._fit_paired(data)
        if hasattr(self.method, "predict"):
            model = replace(model, extents=extents(*as_views(data)))
            if measure_for_new(self.method) == "centrality":
                groups, codes = np.unique(found, return_inverse=True)
                model = replace(model, groups=groups, centres=group_centres(*as_views(data), codes))
        return model, found

    def fitted_confidence(self, data: Dataset, found: Indices) -> tuple[Array, Measure]:
        """The confidence in what `fit` found in its data, and its measure. A given label has 1."""
        confidence, measure = kept_confidence(self.method) or self._derived_confidence(data, found)
        return np.where(self.given(data), 1.0, confidence), measure

    def given(self, data: Dataset) -> Presence:
        """Which samples of the fit's data came with a label that the method used."""
        if not self.class_names or data.labels is None:
            return np.zeros(data.n_samples, dtype=bool)
        return data.labels != UNLABELLED

    def predict(self, data: Any) -> Indices:
        """The cluster of each new sample, or its class as an index into `class_names`.

        `data` is what `load` returns, or what the method itself would take. Cells that `load` left
        as NaN, with bad_cells="keep", get the means of the fit.
        """
        return self.predict_with_confidence(data)[0]

    def predict_with_confidence(self, data: Any) -> tuple[Indices, Array]:
        """What `predict` gives, and the confidence in each answer, from 0 to 1."""
        Xs, present = self._conformed(data)
        is_unpaired = self.method.task == "recognition"
        if self.extents:
            names = ["the file"] if is_unpaired else [f"view '{name}'" for name in self.view_names]
            warn_if_far(self.extents, Xs, present, names)
        # The method would repeat that warning, without the names.
        with warnings.catch_warnings(action="ignore", category=DriftWarning):
            X, gaps = self._method_input(Xs, present)
            found, confidence = answer(self.method, X, **gaps)
        return found, self._centrality(Xs, present, found) if confidence is None else confidence

    def features(self, X: Array) -> Array:
        """Unpaired samples as the method gets them."""
        return X.astype(np.float64) if self.preprocess is None else self.preprocess.transform(X)

    def _conformed(self, data: Any) -> tuple[list[Matrix], Presence]:
        if not hasattr(self.method, "predict"):
            raise DataError(
                f"{self.name} labels only the samples that it was fitted on. Add the new samples "
                f"to the file and run `mvsub fit` again, or use {self.method.scalable_alternative}."
            )
        if not isinstance(data, Dataset):
            data = as_dataset(data, self.view_names, self.reading)
        if self.method.task == "recognition":
            self._check_image_size(data)
            means = self.means[0] if self.means else None
            fitted = FittedView("the data", self.widths[0], self.feature_names, means=means)
            fitted = replace(fitted, categorical=self.reading.get("categorical", ()))
            X = unpaired_input(data, fitted)
            return [X], np.ones((len(X), 1), dtype=bool)
        return paired_input(data, self._fitted_views())

    def _method_input(self, Xs: list[Matrix], present: Presence) -> tuple[Any, dict[str, Any]]:
        if self.method.task == "recognition":
            return self.features(Xs[0]), {}
        return self._prepared(Xs, present, fit=False)

    def _centrality(self, Xs: list[Matrix], present: Presence, found: Indices) -> Array:
        """NaN for a group without a centre, as all are in a model of format 1."""
        if self.centres is None or self.groups is None:
            return np.full(len(found), np.nan)
        codes = np.searchsorted(self.groups[:-1], found)
        places = centrality(self.centres, Xs, present, codes)
        return np.where(self.groups[codes] == found, places, np.nan)

    def _derived_confidence(self, data: Dataset, found: Indices) -> tuple[Array, Measure]:
        Xs, present, kinds = as_views(data)
        if (measure := measure_for_new(self.method)) != "centrality":
            with warnings.catch_warnings(action="ignore"):
                X, gaps = self._method_input(Xs, present)
                predicted, confidence = answer(self.method, X, **gaps)
            # A method may answer otherwise for a sample that it takes to be new.
            if ((predicted == found) | self.given(data)).all():
                return np.asarray(confidence), measure
        codes = np.unique(found, return_inverse=True)[1]
        centres = self.centres or group_centres(Xs, present, kinds, codes)
        return centrality(centres, Xs, present, codes), "centrality"

    def _fit_paired(self, data: PairedData) -> Indices:
        Xs, gaps = self._prepared(data.views, data.present, fit=True)
        if self.method.task == "clustering":
            return np.asarray(self.method.fit(Xs, **gaps).labels_)
        return np.asarray(self.method.fit(Xs, data.labels, **gaps).transduction_)

    def _fit_unpaired(self, data: UnpairedData) -> Indices:
        assert data.labels is not None
        known = data.labels != UNLABELLED
        if self.preprocess is not None:
            self.preprocess.fit(data.X[known])
        X = self.features(data.X)
        self.method.fit(X[known], data.labels[known], views=data.views[known])
        return np.where(known, data.labels, self.method.predict(X))

    def _prepared(
        self, Xs: list[Matrix], present: Presence, *, fit: bool
    ) -> tuple[list[Matrix], dict[str, Any]]:
        for step in (self.preprocess, self.impute):
            if step is not None:
                Xs = (step.fit_transform if fit else step.transform)(Xs, present=present)
        complete = self.impute is not None or present.all()
        return Xs, {} if complete else {"present": present}

    def _fitted_views(self) -> dict[str, FittedView]:
        columns = self.feature_names or ()
        facts: list[Any] = [self.widths, columns, self.kinds, self.means, self.graph_digests]
        facts.append(categorical_columns(self.reading, self.view_names))
        return {
            name: FittedView(f"view '{name}'", *known)
            for name, *known in zip_longest(self.view_names, *facts)
        }

    def _check_image_size(self, data: Dataset) -> None:
        given = data.image_size if isinstance(data, UnpairedData) else None
        if given and self.image_size and given != self.image_size:
            width, height = self.image_size
            raise DataError(
                f"The model was fitted on images of {width}×{height}, but these are "
                f"{given[0]}×{given[1]}. Turn or crop them, or resize them as they load with "
                f"dataset.image_size=[{width},{height}]."
            )


def as_views(data: Dataset) -> tuple[list[Matrix], Presence, tuple[Kind, ...]]:
    """The matrices, which samples have each, and their kinds. Unpaired samples make one."""
    if isinstance(data, UnpairedData):
        return [data.X], np.ones((data.n_samples, 1), dtype=bool), ("features",)
    return data.views, data.present, data.kinds


def _description(data: Dataset) -> dict[str, Any]:
    if isinstance(data, UnpairedData):
        means = data.X.mean(axis=0)
        return {"widths": (len(means),), "means": (means,), "image_size": data.image_size}
    return {
        "widths": tuple(X.shape[1] for X in data.views),
        "means": tuple(map(column_means, data.views, data.present.T)),
        "kinds": tuple(data.kinds),
        "graph_digests": tuple(
            graph_digest(X) if kind == "graph" else None
            for X, kind in zip(data.views, data.kinds, strict=True)
        ),
    }
