import numpy as np
from sklearn.metrics import adjusted_rand_score

from mvsub.numerics.kmeans import best_kmeans, narrowed, random_partition_means
from synthetic import paired


def test_narrowing_keeps_inner_products():
    X = np.random.default_rng(0).normal(size=(10, 50))
    assert narrowed(X).shape == (10, 10)
    np.testing.assert_allclose(narrowed(X) @ narrowed(X).T, X @ X.T)


def test_a_random_partition_has_equal_groups():
    means = random_partition_means(np.eye(12), 3, np.random.RandomState(0))
    np.testing.assert_allclose(means.sum(axis=0), 1 / 4)
    np.testing.assert_allclose(means.sum(axis=1), 1)


def test_restarts_see_a_subset_and_the_winner_all_samples():
    (X,), y = paired(per_class=2000, widths=(6,), noise=0.1)
    sizes = []

    def init(X, k, random_state):
        sizes.append(len(X))
        return random_partition_means(X, k, random_state)

    kmeans = best_kmeans(X, 3, np.random.RandomState(0), init=init, n_init=5)
    assert sizes == [5000] * 5
    assert adjusted_rand_score(y, kmeans.labels_) == 1
    means = [X[kmeans.labels_ == cluster].mean(axis=0) for cluster in range(3)]
    np.testing.assert_allclose(kmeans.cluster_centers_, means)
