"""A method fitted on a user's whole file, with all that applying it to new data needs."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from sklearn.base import clone

from mvsub.data.containers import UNLABELLED, Dataset, PairedData, UnpairedData
from mvsub.data.errors import DataError
from mvsub.diagnostics.confidence import lead_share
from mvsub.diagnostics.drift import DriftWarning, Extent, extents, warn_if_far
from mvsub.diagnostics.plain_space import Centres, centrality, group_centres
from mvsub.diagnostics.stability import with_same_count
from mvsub.methods.memory import explaining_memory
from mvsub.numerics.arrays import Array, Indices, Mask, dense
from mvsub.views.batch_names import with_batches
from mvsub.views.schema import Schema
from mvsub.views.views import Views

# What a confidence is: the method's probability, its best score's lead over the next, or a
# sample's place between the groups' centres.
Measure: TypeAlias = Literal["probability", "lead", "centrality"]

_RULES = ("zero_rows", "lookalikes", "id_prefix", "id_pattern")


@dataclass(frozen=True, kw_only=True)
class Model:
    """What `mvsub fit` saves: a method, the steps before it, and how its data was read.

    Attributes:
        name: The method's name on the command line.
        class_names: The classes that `predict`'s numbers stand for; empty for clusters.
        schema: The views of the fit, to which new samples are matched. None before the fit.
        reading: The keys of `load` that made the features, which new data needs too.
        layout: The keys that described the fit's file, which new data may share.
        extents: Where the fit's samples lie in each view, if the method takes new ones.
        centres: Those of the classes or clusters in `groups`, if the method predicts bare labels.
    """

    name: str
    method: Any
    preprocess: Any = None
    impute: Any = None
    class_names: tuple[str, ...] = ()
    schema: Schema | None = None
    image_size: tuple[int, int] | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    layout: dict[str, Any] = field(default_factory=dict)
    extents: list[Extent | None] | None = None
    centres: list[Centres] | None = None
    groups: Indices | None = None

    def fit(self, data: Dataset) -> tuple[Self, Indices]:
        """The fitted model, and the class or cluster of every sample. Given labels are kept."""
        found, views = self._fit_steps(data), data.as_views()
        model = replace(
            self,
            class_names=() if self.method.task == "clustering" else data.class_names,
            schema=self._schema_of(views),
            image_size=data.image_size if isinstance(data, UnpairedData) else None,
            reading=self.reading | (data.reading or {}),
        )
        if hasattr(self.method, "predict"):
            model = replace(model, extents=extents(views.matrices, views.present, views.kinds))
            if _measure(self.method) == "centrality":
                groups, codes = np.unique(found, return_inverse=True)
                model = replace(model, groups=groups, centres=group_centres(views, codes))
        return model, found

    def refit(self, data: Dataset) -> Indices:
        """What a fresh copy finds in part of the fit's data, with the same number of clusters."""
        if isinstance(data, PairedData):  # A rare view may be absent from a whole part.
            seen = np.flatnonzero(data.present.sum(axis=0))
            data = data.select_views([data.view_names[view] for view in seen])
        fresh = Model(
            name=self.name,
            method=with_same_count(self.method),
            preprocess=None if self.preprocess is None else clone(self.preprocess),
            impute=None if self.impute is None else clone(self.impute),
        )
        return fresh._fit_steps(data)

    def predict(self, data: Any) -> Indices:
        """The cluster of each new sample, or its class as an index into `class_names`.

        Args:
            data: What `load` returns, or what the method itself would take. Cells that `load` left
                as NaN, with bad_cells="keep", get the means of the fit.

        Returns:
            An array of shape (n_samples,).
        """
        return self._answer(self._matched(data), with_confidence=False)[0]

    def predict_with_confidence(self, data: Any) -> tuple[Indices, Array]:
        """What `predict` gives, and the confidence in each answer, from 0 to 1."""
        views = self._matched(data)
        found, confidence = self._answer(views, with_confidence=True)
        return found, self._centrality(views, found) if confidence is None else confidence

    def fitted_confidence(self, data: Dataset, found: Indices) -> tuple[Array, Measure]:
        """The confidence in what `fit` found in its data, and its measure. A given label has 1."""
        confidence, measure = _kept_confidence(self.method) or self._derived_confidence(data, found)
        return np.where(self.given(data), 1.0, confidence), measure

    def given(self, data: Dataset) -> Mask:
        """Which samples of the fit's data came with a label that the method used."""
        if not self.class_names or data.labels is None:
            return np.zeros(data.n_samples, dtype=bool)
        return data.labels != UNLABELLED

    def features(self, X: Array) -> Array:
        """Unpaired samples as the method gets them."""
        return X.astype(np.float64) if self.preprocess is None else self.preprocess.transform(X)

    def _schema_of(self, views: Views) -> Schema:
        """With the user's keys as its rules, so that arrays are read as a file of them would be."""
        keys = self.layout | self.reading
        rules = {key: keys[key] for key in _RULES if key in keys}
        # To drop a sample would put the answers out of step with the rows.
        if keys.get("bad_cells") in ("mean", "zero", "missing"):
            rules["bad_cells"] = keys["bad_cells"]
        return Schema.of(replace(views, rules=replace(views.rules, **rules)))

    def _fit_steps(self, data: Dataset) -> Indices:
        """Fit the steps and then the method, in place."""
        if data.labels is None and self.method.task != "clustering":
            raise DataError(
                f"{self.name} learns from labels, and the file has none. Name them with "
                "dataset.labels=…, or use a clustering method."
            )
        if isinstance(data, UnpairedData):
            with explaining_memory(self.method, data.X):
                return self._fit_unpaired(data)
        with explaining_memory(self.method, data.views):
            Xs, gaps = self._prepared(data.as_views(), fit=True)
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

    def _prepared(self, views: Views, *, fit: bool) -> tuple[Any, dict[str, Any]]:
        """What the method takes: the samples after the steps, and any keyword for their gaps."""
        if self.method.task == "recognition":
            return self.features(dense(views.matrices[0])), {}
        # The steps would keep the ids, and a model is often passed on to others.
        Xs, present = replace(views.handled(), ids=None).as_list(), views.present
        for step in (self.preprocess, self.impute):
            if step is not None:
                Xs = (step.fit_transform if fit else step.transform)(Xs, present=present)
        is_complete = self.impute is not None or present.all()
        return Xs, {} if is_complete else {"present": present}

    def _matched(self, data: Any) -> Views:
        """New samples in the form of the fit's, with a warning if they are far from those."""
        assert self.schema is not None, "The model is not fitted."
        if not hasattr(self.method, "predict"):
            raise DataError(
                f"{self.name} labels only the samples that it was fitted on. Add the new samples "
                f"to the file and run `mvsub fit` again, or use {self.method.scalable_alternative}."
            )
        with explaining_memory(self.method, getattr(data, "X", getattr(data, "views", data))):
            if isinstance(data, Dataset):
                views = self.schema.match(self._new_views(data), bad_cells="mean")
            else:
                views = self.schema.match(data)
        if self.extents:
            titles = [views.title(view) for view in range(len(views.matrices))]
            if self.method.task == "recognition":
                titles = ["the file"]
            warn_if_far(self.extents, views.matrices, views.present, titles)
        return views

    def _new_views(self, data: Dataset) -> Views:
        """A data set's views, if they are of the fit's form, with the batches of its samples."""
        views = data.as_views()
        # New samples need not name their pose, and a table that does not loads as a single view.
        is_paired = isinstance(data, PairedData)
        if len(views.matrices) > 1 if self.method.task == "recognition" else not is_paired:
            raise DataError(
                "Only one of the model and this file has paired views. Give new data in the form "
                "that the model was fitted on; for images, that includes its dataset.features."
            )
        size = data.image_size if isinstance(data, UnpairedData) else None
        if size and self.image_size and size != self.image_size:
            width, height = self.image_size
            raise DataError(
                f"The model was fitted on images of {width}×{height}, but these are "
                f"{size[0]}×{size[1]}. Turn or crop them, or resize them as they load with "
                f"dataset.image_size=[{width},{height}]."
            )
        if views.batches is None and data.samples is not None:
            return with_batches(views, self.reading.get("batch"), data.samples)
        return views

    def _answer(self, views: Views, *, with_confidence: bool) -> tuple[Indices, Array | None]:
        """The method's predictions, and its own confidence in them if it has one."""
        method, measure = self.method, _measure(self.method)
        # The method would repeat the warning of `_matched`, of data that the steps have changed.
        with (
            warnings.catch_warnings(action="ignore", category=DriftWarning),
            explaining_memory(method, views),
        ):
            X, gaps = self._prepared(views, fit=False)
            found = np.asarray(method.predict(X, **gaps))
            if not with_confidence or measure == "centrality":
                return found, None
            if measure == "lead":
                return found, lead_share(method.class_scores(X, **gaps))
            if hasattr(method, "predict_confidence"):
                return found, method.predict_confidence(X, **gaps)
            shares = np.asarray(method.predict_proba(X, **gaps))
        columns = np.searchsorted(method.classes_, found) if hasattr(method, "classes_") else found
        return found, shares[np.arange(len(found)), columns]

    def _centrality(self, views: Views, found: Indices) -> Array:
        """NaN for a group without a centre."""
        if self.centres is None or self.groups is None:
            return np.full(len(found), np.nan)
        codes = np.searchsorted(self.groups[:-1], found)
        return np.where(self.groups[codes] == found, centrality(self.centres, views, codes), np.nan)

    def _derived_confidence(self, data: Dataset, found: Indices) -> tuple[Array, Measure]:
        views = data.as_views()
        if (measure := _measure(self.method)) != "centrality":
            with warnings.catch_warnings(action="ignore"):
                predicted, confidence = self._answer(views, with_confidence=True)
            # A method may answer otherwise for a sample that it takes to be new.
            if ((predicted == found) | self.given(data)).all():
                return np.asarray(confidence), measure
        codes = np.unique(found, return_inverse=True)[1]
        return centrality(self.centres or group_centres(views, codes), views, codes), "centrality"


def feature_names(data: Dataset, view: int) -> list[str]:
    """What the source calls a view's columns, in its letter case, which matters for a gene."""
    if isinstance(data, PairedData):
        width, names = data.views[view].shape[1], data.feature_names and data.feature_names[view]
        spellings = (data.spellings or {}).get(data.view_names[view], {})
    else:
        width, names, spellings = data.X.shape[1], data.feature_names, {}
    if not names:
        return [f"column {column + 1}" for column in range(width)]
    return [spellings.get(name, name) for name in names]


def _measure(method: Any) -> Measure:
    """The best measure of confidence in new samples that a fitted method allows."""
    if hasattr(method, "predict_proba"):
        return "probability"
    # Every recogniser inherits `class_scores`, but one with its own classifier has no gallery.
    can_score = method.task != "recognition" or hasattr(method, "gallery_")
    return "lead" if can_score and hasattr(method, "class_scores") else "centrality"


def _kept_confidence(method: Any) -> tuple[Array, Measure] | None:
    """The method's own confidence in the samples of its fit, if it kept one."""
    if (own := getattr(method, "confidence_", None)) is not None:
        return np.asarray(own), "probability"
    scores = getattr(method, "label_scores_", None)
    # Scores of only 0 and 1 are bare labels.
    if scores is not None and ((scores != 0) & (scores != 1)).any():
        return lead_share(scores), "lead"
    return None
