"""A method fitted on a user's whole file, with all that applying it to new data needs."""

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from mvsub.data.containers import UNLABELLED, Dataset, Presence, UnpairedData
from mvsub.data.errors import DataError
from mvsub.kinds import Kind
from mvsub.numerics.arrays import Array, Indices, Matrix
from mvsub.runs.model_input import (
    FittedView,
    as_dataset,
    categorical_columns,
    graph_digest,
    paired_input,
    unpaired_input,
)
from mvsub.strays import column_means


@dataclass(frozen=True, kw_only=True)
class Model:
    """A method and the steps before it. `class_names` is empty for clusters.

    Attributes:
        reading: The options of `load` that made the features, which new data needs too.
        layout: Those that described the fit's file, which new data may share.
        kinds, means, graph_digests: Of each view. Models of format 1 have none.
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
            return model, model._fit_unpaired(data)
        Xs, gaps = model._prepared(data.views, data.present, fit=True)
        if clusters:
            return model, np.asarray(self.method.fit(Xs, **gaps).labels_)
        return model, np.asarray(self.method.fit(Xs, data.labels, **gaps).transduction_)

    def predict(self, data: Any) -> Indices:
        """The cluster of each new sample, or its class as an index into `class_names`.

        `data` is what `load` returns, or what the method itself would take. Cells that `load` left
        as NaN, with bad_cells="keep", get the means of the fit.
        """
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
            return self.method.predict(self._features(unpaired_input(data, fitted)))
        Xs, gaps = self._prepared(*paired_input(data, self._fitted_views()), fit=False)
        return self.method.predict(Xs, **gaps)

    def _fit_unpaired(self, data: UnpairedData) -> Indices:
        assert data.labels is not None
        known = data.labels != UNLABELLED
        if self.preprocess is not None:
            self.preprocess.fit(data.X[known])
        X = self._features(data.X)
        self.method.fit(X[known], data.labels[known], views=data.views[known])
        return np.where(known, data.labels, self.method.predict(X))

    def _features(self, X: Array) -> Array:
        return X.astype(np.float64) if self.preprocess is None else self.preprocess.transform(X)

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
