"""The control that learns nothing."""

from mvsub.methods.parameters import Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices


@estimator
class KNN(Recognizer):
    """The nearest training sample by cosine, on the features as they are given.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import KNN
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = KNN().fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 20), (20,))
    """

    random_state: Seed = None

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        """The base class keeps the samples, and there is nothing else to learn."""

    def _project(self, X: Array) -> Array:
        return X.copy()
