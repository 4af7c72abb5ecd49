import numpy as np
import pytest
from scipy import linalg

from literal.fisherfaces import fisherfaces
from mvsub.methods.recognition.fisherfaces import Fisherfaces
from synthetic import unpaired


@pytest.mark.parametrize("n_features", [10, 46, 80])
def test_it_equals_the_literal_version(n_features):
    X, y, _ = unpaired(n_features=n_features)
    X, y = X[3:], y[3:]
    cosines = np.sum(Fisherfaces().fit(X, y).components_.T * fisherfaces(X.T, y), axis=0)
    np.testing.assert_allclose(np.abs(cosines), np.ones(3), atol=1e-8)


def test_the_directions_maximise_between_against_within_class_scatter():
    X, y, _ = unpaired(n_features=10)
    means = np.array([X[y == label].mean(axis=0) for label in y])
    between, within = np.cov(means.T), np.cov((X - means).T)
    P = Fisherfaces().fit(X, y).components_
    ratios = np.diag(P @ between @ P.T) / np.diag(P @ within @ P.T)
    np.testing.assert_allclose(ratios, linalg.eigvalsh(between, within)[:-4:-1])


def test_one_sample_per_class_is_refused():
    with pytest.raises(ValueError, match="more samples than classes"):
        Fisherfaces().fit(np.eye(3), [0, 1, 2])
