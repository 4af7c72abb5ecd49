import numpy as np
import pytest
from scipy.linalg import subspace_angles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

from literal.imsl import whiten
from mvsub.methods.recognition.knn import KNN
from mvsub.methods.recognition.shrinkage_lda import ShrinkageLDA
from mvsub.methods.recognition.whitened_knn import WhitenedKNN
from synthetic import unpaired

X, LABELS, _ = (array[5:] for array in unpaired(per_cell=10, noise=2))


def test_knn_is_the_nearest_neighbour_by_cosine():
    new = np.random.default_rng(0).normal(size=(50, X.shape[1]))
    scaled = X * np.arange(1, len(X) + 1)[:, None]
    expected = KNeighborsClassifier(1, metric="cosine").fit(scaled, LABELS).predict(new)
    np.testing.assert_array_equal(KNN().fit(scaled, LABELS).predict(new), expected)


def test_whitened_knn_uses_the_damped_inverse_root_of_the_covariance():
    features = WhitenedKNN(damping=0.5).fit(X, LABELS).transform(X)
    np.testing.assert_allclose(features, whiten(X.T, 0.5).T, atol=1e-10)


def test_shrinkage_lda_is_lda_as_the_shrinkage_vanishes():
    W = ShrinkageLDA(shrinkage=1e-12).fit(X, LABELS).components_.T
    expected = LinearDiscriminantAnalysis().fit(X, LABELS).scalings_
    assert subspace_angles(W, expected).max() < 1e-8


def test_shrinkage_lda_whitens_the_shrunk_scatter():
    W = ShrinkageLDA(shrinkage=0.5).fit(X, LABELS).components_
    means = np.array([X[label == LABELS].mean(axis=0) for label in range(4)])
    S_w = np.cov((X - means[LABELS]).T, bias=True)
    S_w += 0.5 * S_w.diagonal().mean() * np.eye(len(S_w))
    np.testing.assert_allclose(W @ S_w @ W.T, np.eye(3), atol=1e-10)


@pytest.mark.parametrize("cls", [KNN, WhitenedKNN, ShrinkageLDA])
def test_one_sample_per_class_is_enough(cls):
    np.testing.assert_array_equal(cls().fit(X[:4], list("abcd")).predict(X[:4]), list("abcd"))
