"""The base class of recognition methods."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils.validation import check_is_fitted

from mvsub.diagnostics.confidence import nearness
from mvsub.diagnostics.drift import extents, warn_if_far
from mvsub.methods.base import Method
from mvsub.methods.memory import explaining_memory
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.scaling import unit_rows
from mvsub.views.indexes import in_sample_order, index_of
from mvsub.views.labels import labelled_accuracy, read_labels
from mvsub.views.unpaired import new_samples, training_samples


class Recognizer(ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin, Method):
    """Learns features from labelled samples that share one feature space but differ in view.

    A subclass implements `_fit`, which sets `components_` of shape (n_components, n_features).
    If its features are not linear, it implements `_project` too. `predict` returns the class of
    the training sample nearest by cosine.

    Examples:
        A subclass that keeps the first two features of X, of shape (n_samples, n_features):

        >>> import numpy as np
        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import Recognizer
        >>> class FirstTwo(Recognizer):
        ...     def _fit(self, X, labels, views):
        ...         self.components_ = np.eye(2, X.shape[1])
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> FirstTwo().fit(X, y).transform(X).shape
        (60, 2)
    """

    task: ClassVar[str] = "recognition"
    scalable_alternative: ClassVar[str] = "auto_recognize (AutoRecognizer)"
    # The runner scores `predict` instead of applying the table's k-NN to `transform`.
    has_own_classifier: ClassVar[bool] = False
    # With metadata routing on, a Pipeline passes `views` here without being asked.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"views": True}

    components_: Array

    def fit(self, X: Any, y: Any, views: Any = None) -> Self:
        """Learn from X (n_samples, n_features), classes y and each sample's view (default: one).

        A sample whose class is None or NaN is left out.
        """
        self.check_params()
        self._check_target(y)
        ids = index_of(X)
        given, X = X, training_samples(self, X, fewest=2)
        y, known = read_labels(y, X if ids is None else given, minus_one_is_a_class=True)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(
                f"{type(self).__name__} needs two or more classes, but y has one class."
            )
        views = np.asarray(
            np.zeros(len(X)) if views is None else in_sample_order(views, ids, "views")
        )
        if views.shape != (len(X),):
            raise ValueError(
                f"views must name one view for each of the {len(X)} samples, "
                f"but has shape {views.shape}."
            )
        if not known.all():
            X, views = X[known], views[known]
        if (X[0] == X).all():
            raise ValueError("All samples in X are equal, so there is nothing to learn.")
        self.check_memory(len(X), [X.shape[1]])
        self.extents_ = extents([X], np.ones((len(X), 1), dtype=bool), ["features"])
        with explaining_memory(self, X):
            self._fit(X, labels, np.unique(views, return_inverse=True)[1])
            if not self.has_own_classifier:
                self.gallery_ = unit_rows(self._project(X))
                self.gallery_labels_ = labels
        return self

    def transform(self, X: Any) -> Array:
        """The learned features of X, one row per sample."""
        return self._project(self._new_samples(X))

    def predict(self, X: Any) -> Any:
        """The class of each row of X."""
        nearest = pairwise_distances_argmin(self._directions(X), self.gallery_)
        return self.classes_[self.gallery_labels_[nearest]]

    def class_scores(self, X: Any) -> Array:
        """How near each row of X is to the nearest training sample of each of `classes_`."""
        return nearness(self._directions(X), self.gallery_, self.gallery_labels_)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of `predict` on the samples that y labels."""
        found = self.predict(X)
        samples = found if index_of(X) is None else X
        return labelled_accuracy(found, y, samples, sample_weight, minus_one_is_a_class=True)

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        """Learn from checked input, with labels and views numbered from 0. X must not change."""
        raise NotImplementedError

    def _project(self, X: Array) -> Array:
        return X @ self.components_.T

    @property
    def _n_features_out(self) -> int:
        """The width of `transform`, which `get_feature_names_out` and `set_output` need."""
        return self._project(np.ones((1, self.n_features_in_))).shape[1]

    def _directions(self, X: Any) -> Array:
        # With `set_output`, the features come as a DataFrame.
        return unit_rows(np.asarray(self.transform(X)))

    def _check_target(self, y: Any) -> None:
        """In the words that scikit-learn's users and its checks expect."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None. "
                "Give the class of each sample."
            )
        if getattr(y, "shape", ())[1:] == (1,):
            warnings.warn(
                "A column-vector y was passed when a 1d array was expected. It is read as one.",
                DataConversionWarning,
                stacklevel=3,
            )

    def _new_samples(self, X: Any) -> Array:
        check_is_fitted(self)
        X = new_samples(self, X)
        if self.extents_:
            warn_if_far(self.extents_, [X], np.ones((len(X), 1), dtype=bool), ["X"])
        return X
