"""The control that learns nothing."""

from mvsub.methods.parameters import Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices


@estimator
class KNN(Recognizer):
    """The nearest training sample by cosine, on the features as they are given."""

    random_state: Seed = None

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        """The base class keeps the samples, and there is nothing else to learn."""

    def _project(self, X: Array) -> Array:
        return X.copy()
