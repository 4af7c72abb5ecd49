import numpy as np
import pytest

from literal import lrcs as literal
from mvsub.methods.recognition.lrcs import LRCS, Data, largest_gap, principal_start
from mvsub.methods.recognition.ordering import split_by_view
from mvsub.numerics.thin_product import ThinProduct
from synthetic import unpaired


# The default μ keeps every threshold shut in these iterations; the larger ones open them.
@pytest.mark.parametrize("mu", [1e-5, 1.0, 30.0, 9e5])
@pytest.mark.parametrize(("n_features", "n_views"), [(6, 2), (12, 3), (80, 2)])
def test_the_first_iterations_equal_the_literal_version(n_features, n_views, mu):
    X, y, views = unpaired(n_features=n_features, n_views=n_views)
    X, y, views = X[5:], y[5:], views[5:]
    Xs = split_by_view(X, views)
    expected = literal.lrcs(Xs, literal.principal_start(Xs, 4), 6, mu=mu)
    fitted = LRCS(n_components=4, mu=mu, max_iter=6).fit(X, y, views)
    np.testing.assert_allclose(fitted.components_.T, expected, atol=1e-7)


def test_the_start_is_cut_to_the_rank():
    X, _, views = unpaired(n_features=3)
    assert principal_start(split_by_view(X, views), 100).shape == (6, 6)


def test_the_gap_is_measured_on_the_full_matrix():
    rng = np.random.default_rng(0)
    data = Data([rng.normal(size=(5, 150)), rng.normal(size=(5, 150))])
    Z, J = (ThinProduct(rng.normal(size=(5, k)), rng.normal(size=(k, 300))) for k in (3, 2))
    expected = np.abs(data.R @ (Z.left @ Z.right - J.left @ J.right)).max()
    assert largest_gap(data, Z, J) == pytest.approx(expected)


def test_labels_are_not_used():
    X, y, views = unpaired()
    method = LRCS(n_components=4, max_iter=5)
    first = method.fit(X, y, views).components_
    np.testing.assert_array_equal(method.fit(X, y[::-1], views).components_, first)
