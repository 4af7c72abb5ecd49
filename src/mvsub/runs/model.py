"""A method fitted on a user's whole file, with all that applying it to new data needs."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from mvsub.data.containers import UNLABELLED, Dataset, PairedData, UnpairedData
from mvsub.data.errors import DataError
from mvsub.numerics.arrays import Array, Indices, Matrix, dense

_OTHER_KIND = (
    "Only one of the model and this file has paired views. Give new data in the form that the "
    "model was fitted on."
)


@dataclass(frozen=True, kw_only=True)
class Model:
    """A method and the steps before it. `class_names` is empty for clusters.

    `reading` holds the options of `load` that made the features, which new data needs too.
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

    def fit(self, data: Dataset) -> tuple[Self, Indices]:
        """The fitted model, and the class or cluster of every sample. Given labels are kept."""
        clusters = self.method.task == "clustering"
        model = replace(
            self,
            class_names=() if clusters else data.class_names,
            view_names=data.view_names,
            feature_names=data.feature_names,
            widths=_widths(data),
            image_size=data.image_size if isinstance(data, UnpairedData) else None,
        )
        if data.labels is None and not clusters:
            raise DataError(
                f"{self.name} learns from labels, and the file has none. Name them with "
                "dataset.labels=…, or use a clustering method."
            )
        if isinstance(data, UnpairedData):
            return model, model._fit_unpaired(data)
        Xs, gaps = model._paired_input(data, fit=True)
        if clusters:
            return model, np.asarray(self.method.fit(Xs, **gaps).labels_)
        return model, np.asarray(self.method.fit(Xs, data.labels, **gaps).transduction_)

    def predict(self, data: Dataset) -> Indices:
        """The class or cluster of each new sample."""
        if not hasattr(self.method, "predict"):
            raise DataError(
                f"{self.name} labels only the samples that it was fitted on. Add the new samples "
                f"to the file and run `mvsub fit` again, or use {self.method.scalable_alternative}."
            )
        if self.method.task == "recognition":
            X, columns = _one_feature_space(data)
            self._check_image_size(data)
            _check_columns(columns, self.feature_names, "the table")
            self._check_widths(data)
            return self.method.predict(self._features(X))
        if not isinstance(data, PairedData):
            raise DataError(_OTHER_KIND)
        data = self._same_views(data)
        self._check_widths(data)
        Xs, gaps = self._paired_input(data, fit=False)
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

    def _paired_input(self, data: PairedData, *, fit: bool) -> tuple[list[Matrix], dict[str, Any]]:
        Xs = data.views
        for step in (self.preprocess, self.impute):
            if step is not None:
                Xs = (step.fit_transform if fit else step.transform)(Xs, present=data.present)
        complete = self.impute is not None or data.present.all()
        return Xs, {} if complete else {"present": data.present}

    def _same_views(self, data: PairedData) -> PairedData:
        """The model's views, by name where the file has those names, and otherwise in order."""
        given, fitted = (
            {n.casefold() for n in names} for names in (data.view_names, self.view_names)
        )
        # Only tables name their views for certain; in a .mat file, X2 may just be the second.
        if given < fitted and data.feature_names and self.feature_names:
            data = self._with_absent_views(data)
            given = fitted
        if fitted <= given:
            data = data.select_views(self.view_names)
        elif len(given) != len(fitted) or given & fitted or data.feature_names:
            raise DataError(
                f"The model was fitted on the views {', '.join(self.view_names)}, but this file "
                f"has {', '.join(data.view_names)}. Give it the same views, named alike."
            )
        if data.feature_names and self.feature_names:
            for view, *names in zip(
                data.view_names, data.feature_names, self.feature_names, strict=True
            ):
                _check_columns(names[0], names[1], f"view '{view}'")
        return data

    def _with_absent_views(self, data: PairedData) -> PairedData:
        given = {name.casefold() for name in data.view_names}
        for name, columns in zip(self.view_names, self.feature_names, strict=True):
            if name.casefold() not in given:
                warnings.warn(
                    f"The file has no view '{name}', so it counts as missing.", stacklevel=2
                )
                data = replace(
                    data,
                    views=[*data.views, np.full((data.n_samples, len(columns)), np.nan)],
                    view_names=(*data.view_names, name),
                    present=np.pad(data.present, ((0, 0), (0, 1))),
                    feature_names=(*(data.feature_names or ()), columns),
                )
        return data

    def _check_image_size(self, data: Dataset) -> None:
        given = data.image_size if isinstance(data, UnpairedData) else None
        if given and self.image_size and given != self.image_size:
            width, height = self.image_size
            raise DataError(
                f"The model was fitted on images of {width}×{height}, but these are "
                f"{given[0]}×{given[1]}. Turn or crop them, or resize them as they load with "
                f"dataset.image_size=[{width},{height}]."
            )

    def _check_widths(self, data: Dataset) -> None:
        if _widths(data) != self.widths:
            fitted, given = (", ".join(map(str, widths)) for widths in (self.widths, _widths(data)))
            raise DataError(
                f"The model was fitted on {fitted} features, but this file has {given}. Give the "
                "same columns; `mvsub inspect` shows how a file is read."
            )


def _widths(data: Dataset) -> tuple[int, ...]:
    return tuple(X.shape[1] for X in (data.views if isinstance(data, PairedData) else [data.X]))


def _one_feature_space(data: Dataset) -> tuple[Array, tuple[str, ...] | None]:
    """New samples need not name their view, and a table that does not loads as a single view."""
    if isinstance(data, UnpairedData):
        return data.X, data.feature_names
    if len(data.views) > 1:
        raise DataError(_OTHER_KIND)
    return dense(data.views[0]), data.feature_names[0] if data.feature_names else None


def _check_columns(given: Any, fitted: Any, where: str) -> None:
    for position, (new, old) in enumerate(zip(given or (), fitted or (), strict=False), start=1):
        if new.casefold() != old.casefold():
            raise DataError(
                f"Feature {position} of {where} is '{new}', but the model was fitted with '{old}' "
                "there. Give the same columns in the same order."
            )
