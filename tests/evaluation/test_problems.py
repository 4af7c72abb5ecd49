import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from mvsub.evaluation.problems import NearestNeighbours


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("k", [1, 3])
def test_it_votes_as_scikit_learn_does(k, metric):
    rng = np.random.default_rng(0)
    gallery, queries, labels = rng.random((50, 4)), rng.random((600, 4)), rng.integers(9, size=50)
    expected = KNeighborsClassifier(k, metric=metric).fit(gallery, labels).predict(queries)
    np.testing.assert_array_equal(NearestNeighbours(k, metric)(gallery, labels, queries), expected)


def test_features_that_are_not_finite_get_no_score():
    with pytest.raises(ValueError, match="NaN"):
        NearestNeighbours(1, "euclidean")(np.eye(2), np.arange(2), np.full((1, 2), np.nan))
