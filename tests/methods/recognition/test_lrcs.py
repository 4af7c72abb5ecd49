from dataclasses import replace

import numpy as np
import pytest
from stepwise import assert_same_state

from literal import lrcs as literal
from mvsub.methods.recognition.lrcs import LRCS
from mvsub.methods.recognition.lrcs_solver import (
    Data,
    initial_state,
    largest_gap,
    principal_start,
    step,
)
from mvsub.methods.recognition.ordering import split_by_view
from mvsub.numerics.thin_product import ThinProduct
from synthetic import unpaired


def written_out(data, s):
    """The state with n×n matrices and whole multipliers, in double precision."""
    Z, Y3 = (data.R @ product.dense() for product in (s.Z, s.Y3))
    iterates = [s.P_s, s.P_c, s.G, Z, s.E, *(s.mu * Y for Y in (s.Y1, s.Y2, Y3, s.Y4))]
    return literal.State(*(A.astype(np.float64) for A in iterates), s.mu)


def per_penalty(s):
    return replace(s, Y1=s.Y1 / s.mu, Y2=s.Y2 / s.mu, Y3=s.Y3 / s.mu, Y4=s.Y4 / s.mu)


# Rounding errors grow from one iteration to the next, so each is compared from a shared state.
# μ runs from where every threshold is shut to its cap.
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-9), (np.float32, 3e-3)])
@pytest.mark.parametrize(("n_features", "n_views"), [(6, 2), (12, 3), (40, 2)])
def test_each_step_equals_the_literal_one(n_features, n_views, dtype, tolerance):
    X, _, views = unpaired(n_features=n_features, n_views=n_views, per_cell=4)
    Xs = split_by_view(X[5:], views[5:])
    data = Data(Xs, np.dtype(dtype))
    state = initial_state(data, principal_start(Xs, 4).astype(dtype), 1e-2)
    for _ in range(30):
        expected, _ = literal.step(Xs, written_out(data, state), 0.1, 0.01, 2, first=state.first)
        step(data, state, 0.1, 0.01, 2, 1e-6)
        assert_same_state(per_penalty(written_out(data, state)), per_penalty(expected), tolerance)
    assert state.P_c.dtype == state.T.dtype == state.Z.right.dtype == dtype


def test_a_fit_starts_as_the_literal_version_does():
    X, y, views = unpaired(n_features=12)
    Xs = split_by_view(X, views)
    settings = {"lam1": 0.2, "lam2": 0.03, "mu": 2.0, "rho": 1.5, "max_iter": 3}
    fitted = LRCS(n_components=4, **settings).fit(X, y, views)
    expected = literal.lrcs(Xs, literal.principal_start(Xs, 4), **settings)
    np.testing.assert_allclose(fitted.components_.T, expected, atol=1e-8)


# With 40 features the start comes from Lanczos iteration.
@pytest.mark.parametrize("n_features", [6, 40])
def test_the_start_equals_the_literal_one(n_features):
    X, _, views = unpaired(n_features=n_features)
    Xs = split_by_view(X, views)
    np.testing.assert_allclose(principal_start(Xs, 4), literal.principal_start(Xs, 4), atol=1e-9)


def test_the_start_is_cut_to_the_rank():
    X, _, views = unpaired(n_features=3)
    assert principal_start(split_by_view(X, views), 100).shape == (6, 6)


def test_the_gap_is_measured_on_the_full_matrix():
    rng = np.random.default_rng(0)
    data = Data([rng.normal(size=(5, 150)), rng.normal(size=(5, 150))], np.dtype(np.float64))
    Z, J = (ThinProduct(rng.normal(size=(5, k)), rng.normal(size=(k, 300))) for k in (3, 2))
    expected = np.abs(data.R @ (Z.left @ Z.right - J.left @ J.right)).max()
    assert largest_gap(data, Z, J) == pytest.approx(expected)


def test_labels_are_not_used():
    X, y, views = unpaired()
    method = LRCS(n_components=4, max_iter=5)
    first = method.fit(X, y, views).components_
    np.testing.assert_array_equal(method.fit(X, y[::-1], views).components_, first)
