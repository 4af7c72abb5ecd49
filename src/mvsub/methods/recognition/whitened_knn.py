"""The control that learns a metric without labels."""

from mvsub.methods.parameters import Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.whitening import Whitening


@estimator
class WhitenedKNN(Recognizer):
    """The nearest training sample by cosine, after the whitening that `StableIMSL` uses.

    Args:
        damping: The share of the mean variance that is added to each principal axis's variance.

    Examples:
        X has shape (n_samples, n_features), and each sample has a class and a view.

        >>> from sklearn.datasets import make_blobs
        >>> from sklearn.preprocessing import normalize
        >>> from mvsub import WhitenedKNN
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> X = normalize(X)
        >>> model = WhitenedKNN().fit(X[:40], y[:40], views=[0, 1] * 20)
        >>> model.transform(X[40:]).shape, model.predict(X[40:]).shape
        ((20, 20), (20,))
    """

    damping: Positive = 0.3
    random_state: Seed = None

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        self.whitening_ = Whitening.fit(X, self.damping)

    def _project(self, X: Array) -> Array:
        return self.whitening_.apply(X)
