"""The base class of semi-supervised methods."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin

from mvsub.methods.base import PairedMethod
from mvsub.methods.memory import explaining_memory
from mvsub.numerics.arrays import Array, Indices
from mvsub.views.batch_names import check_not_confounded
from mvsub.views.label_copies import without_label_copies
from mvsub.views.labels import labelled_accuracy, read_labels
from mvsub.views.marks import UNLABELLED
from mvsub.views.views import Views


class SemiSupervisedClassifier(ClassifierMixin, PairedMethod):
    """Labels the samples of paired views from the few that carry a label.

    A subclass implements `_fit`, and `predict` if it can label new samples.

    Attributes:
        transduction_: The class of every sample given to `fit`.
        label_scores_: (n_samples, n_classes); a sample's class is its highest score.
        n_unreached_: How many samples no label reached. They get the commonest labelled class.

    Examples:
        A subclass that scores each class by the nearness of its mean in the first view:

        >>> import numpy as np
        >>> from scipy.spatial.distance import cdist
        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import SemiSupervisedClassifier
        >>> class NearestMean(SemiSupervisedClassifier):
        ...     def _fit(self, views, labels):
        ...         X = views.matrices[0]
        ...         means = [X[labels == k].mean(axis=0) for k in range(len(self.classes_))]
        ...         return 1 / (1 + cdist(X, means))
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> y[15:] = -1
        >>> NearestMean().fit([X[:, :12], X[:, 12:]], y).label_scores_.shape
        (60, 3)
    """

    task: ClassVar[str] = "semi_supervised"
    scalable_alternative: ClassVar[str] = "auto_classify (AutoClassifier)"

    def fit(self, Xs: Any, y: Any, present: Any = None, aligned: Any = None) -> Self:
        """Learn from (n_samples, n_features) views. In y, -1, None or "?" means unlabelled."""
        self.check_params()
        with explaining_memory(self, Xs):
            views = self._checked_views(Xs, present, aligned)
            labels = self._encode_labels(y, views)
            if views.batches is not None:
                check_not_confounded(views.batches, labels, views.rules)
            views = self._remembered(without_label_copies(views, labels))
            self.label_scores_ = self._fit(views, labels)
        known = labels != UNLABELLED
        found = np.where(known, labels, self.label_scores_.argmax(axis=1))
        unreached = ~known & ~self.label_scores_.any(axis=1)
        found[unreached] = np.bincount(labels[known]).argmax()
        self.transduction_ = self.classes_[found]
        self.n_unreached_ = int(unreached.sum())
        if self.n_unreached_:
            warnings.warn(
                f"No label reaches {self.n_unreached_} samples in the graph, so they get the "
                "commonest class. Raise n_neighbors or label more samples.",
                stacklevel=2,
            )
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None, present: Any = None) -> float:
        """The accuracy of `predict` on those of the new samples that y labels."""
        if not hasattr(self, "predict"):
            raise AttributeError(
                f"{type(self).__name__} labels only the samples that it is fitted on, so it cannot "
                f"score new ones. Hide labels with -1 and check `transduction_`, or use "
                f"{self.scalable_alternative}."
            )
        found = self.predict(X) if present is None else self.predict(X, present)
        return labelled_accuracy(found, y, self.schema_.read(X), sample_weight)

    def _fit(self, views: Views, labels: Indices) -> Array:
        """Return (n_samples, n_classes) scores. Labels are numbered from 0, or UNLABELLED."""
        raise NotImplementedError

    def _encode_labels(self, y: Any, views: Views) -> Indices:
        given, known = read_labels(y, views)
        self.classes_, codes = np.unique(given, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(
                f"{type(self).__name__} needs labelled samples of two or more classes, "
                f"but y has {len(self.classes_)} class. The label -1 means unlabelled, as do None "
                "and words such as 'unknown'. If -1 is a class, recode it, as with y > 0. "
                "Otherwise label more samples."
            )
        labels = np.full(views.n_samples, UNLABELLED)
        labels[known] = codes
        return labels
