import numpy as np
import pytest

from literal import clrs as literal
from mvsub.methods.recognition.clrs import CLRS
from mvsub.methods.recognition.clrs_solver import coded_threshold
from mvsub.methods.recognition.ordering import sort_by_view, split_by_view
from synthetic import unpaired


# Six features take the eigenproblem in a subspace; 80 are more than there are samples.
@pytest.mark.parametrize(("n_features", "per_cell"), [(6, 20), (12, 6), (80, 4)])
@pytest.mark.parametrize(("low_rank", "mu"), [(True, 0.1), (True, 2.0), (False, 0.1)])
def test_it_equals_the_literal_version(n_features, per_cell, low_rank, mu):
    X, y, views = unpaired(n_features=n_features, per_cell=per_cell)
    X, y, views = sort_by_view(X[3:], y[3:], views[3:])
    Xs = split_by_view(X, views)
    start = literal.random_start(Xs, 4, np.random.RandomState(0))
    fitted = CLRS(n_components=4, low_rank=low_rank, mu=mu, random_state=0).fit(X, y, views)
    expected = literal.clrs(Xs, y, start, 10, low_rank, mu=mu)
    np.testing.assert_allclose(fitted.components_.T, expected, atol=1e-6)


@pytest.mark.parametrize("t", [0.1, 4.0, 100.0])
def test_thresholding_equals_the_coded_one_and_describes_its_result(t):
    A = np.random.default_rng(0).normal(size=(20, 8))
    J, hidden = coded_threshold(A, t)
    np.testing.assert_allclose(J, literal.svt_as_coded(A, t), atol=1e-10)
    gram = hidden.level * np.eye(8) + hidden.plus.T @ hidden.plus - hidden.minus.T @ hidden.minus
    np.testing.assert_allclose(gram, 0, atol=1e-10)


def test_labels_matter_beyond_the_sizes_of_the_classes():
    X, y, views = unpaired()
    method = CLRS(n_components=4, random_state=0)
    first = method.fit(X, y, views).components_
    assert np.abs(method.fit(X, y[::-1], views).components_ - first).max() > 1e-2
