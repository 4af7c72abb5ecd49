"""The control that learns a metric without labels."""

from mvsub.methods.parameters import Positive, Seed, estimator
from mvsub.methods.recognition.base import Recognizer
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.whitening import Whitening


@estimator
class WhitenedKNN(Recognizer):
    """The nearest training sample by cosine, after the whitening that `StableIMSL` uses.

    Parameters
    ----------
    damping : the share of the mean variance that is added to each principal axis's variance.
    """

    damping: Positive = 0.3
    random_state: Seed = None

    def _fit(self, X: Array, labels: Indices, views: Indices) -> None:
        self.whitening_ = Whitening.fit(X, self.damping)

    def _project(self, X: Array) -> Array:
        return self.whitening_.apply(X)
