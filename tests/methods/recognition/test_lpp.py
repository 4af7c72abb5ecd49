import numpy as np
import pytest
from scipy import linalg

from literal.lpp import lpp
from mvsub.methods.recognition.lpp import LPP, heat_graph
from synthetic import unpaired


@pytest.mark.parametrize(("n_features", "share"), [(20, 1.0), (20, 0.7), (80, 0.8)])
def test_it_equals_the_literal_version(n_features, share):
    X, y, _ = unpaired(n_features=n_features, noise=2)
    P = LPP(pca_share=share).fit(X, y).components_.T
    cosines = np.sum(P * lpp(X.T, 100, share=share), axis=0)
    np.testing.assert_allclose(np.abs(cosines), 1, atol=1e-8)


def test_the_directions_solve_the_generalised_eigenproblem():
    X, y, _ = unpaired(noise=2)
    X -= X.mean(axis=0)
    W = heat_graph(X, 5).toarray()
    near, spread = X.T @ W @ X, X.T * W.sum(axis=1) @ X
    P = LPP(n_components=4).fit(X, y).components_.T
    theta = linalg.eigvalsh(near, spread)[:-5:-1]
    np.testing.assert_allclose(near @ P, spread @ P * theta, atol=1e-10)


def test_too_few_samples_are_refused():
    with pytest.raises(ValueError, match="at least 6 samples"):
        LPP().fit(np.eye(5), [0, 0, 1, 1, 1])
