import numpy as np
import pytest
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import model_fixtures
import mvsub
from synthetic import paired

CLUSTERERS = [cls for cls in model_fixtures.estimators() if issubclass(cls, mvsub.Clusterer)]


@pytest.mark.parametrize("cls", CLUSTERERS, ids=lambda cls: cls.__name__)
def test_the_number_of_clusters_is_chosen_by_default(cls):
    assert clone(cls()).n_clusters == "auto"


@pytest.mark.parametrize("cls", [mvsub.ConcatKMeans, mvsub.NEMO])
def test_three_plain_groups_give_three_clusters(cls):
    Xs, y = paired(noise=0.3)
    assert adjusted_rand_score(y, cls(random_state=0).fit_predict(Xs)) == 1


class Unseeded(mvsub.Clusterer):
    def __init__(self, n_clusters=3):
        self.n_clusters = n_clusters

    def _fit(self, views, rng):
        kmeans = KMeans(self.n_clusters, n_init=1, random_state=rng)
        return kmeans.fit_predict(np.hstack(views.matrices))


def test_a_subclass_without_random_state_works_and_is_repeatable():
    Xs, _ = paired(noise=5.0)
    np.testing.assert_array_equal(Unseeded().fit_predict(Xs), Unseeded().fit_predict(Xs))
