"""The controls for wrongly paired views: our own methods on the first view alone.

No shuffle of the other views touches them, so a method that scores below them has gained nothing
from those views.
"""

from typing import ClassVar

import numpy as np

from mvsub.methods.auto.classifier import AutoClassifier
from mvsub.methods.auto.clusterer import AutoClusterer
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import AUTO, Count, Seed, estimator
from mvsub.methods.semi_supervised.base import SemiSupervisedClassifier
from mvsub.numerics.arrays import Array, Indices
from mvsub.views.views import ViewList, Views


@estimator
class FirstViewClusterer(Clusterer):
    """`AutoClusterer` on the first view alone.

    Args:
        n_clusters: The number of clusters, or "auto" to have it chosen.
        random_state: Seeds k-means.

    Attributes:
        embedding_: (n_samples, d); the space in which the samples were clustered.

    Examples:
        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import FirstViewClusterer, clustering_scores
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> wrongly_paired = [X[:, :12], X[::-1, 12:]]
        >>> model = FirstViewClusterer(n_clusters=3, random_state=0).fit(wrongly_paired)
        >>> clustering_scores(y, model.labels_)["accuracy"]
        1.0
    """

    handles_unaligned: ClassVar[bool] = True

    n_clusters: Count = AUTO
    random_state: Seed = None

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        model = AutoClusterer(n_clusters=self.n_clusters, random_state=rng).fit(_first(views))
        self.embedding_ = model.embedding_
        return model.labels_


@estimator
class FirstViewClassifier(SemiSupervisedClassifier):
    """`AutoClassifier` on the first view alone.

    Args:
        random_state: Is passed on.

    Examples:
        >>> from sklearn.datasets import make_blobs
        >>> from mvsub import FirstViewClassifier
        >>> X, y = make_blobs(n_samples=60, n_features=20, centers=3, random_state=0)
        >>> wrongly_paired, few = [X[:, :12], X[::-1, 12:]], [*y[:15], *[-1] * 45]
        >>> bool((FirstViewClassifier().fit(wrongly_paired, few).transduction_ == y).all())
        True
    """

    handles_unaligned: ClassVar[bool] = True

    random_state: Seed = None

    def _fit(self, views: Views, labels: Indices) -> Array:
        model = AutoClassifier(random_state=self.random_state).fit(_first(views), labels)
        return model.label_scores_


def _first(views: Views) -> ViewList:
    return ViewList(views.matrices[:1], views.kinds[:1])
