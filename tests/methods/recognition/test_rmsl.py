from dataclasses import replace

import numpy as np
import pytest
from stepwise import assert_same_state

from literal import rmsl as literal
from literal.operators import lap, svt
from mvsub.methods.recognition.ordering import sort_by_view
from mvsub.methods.recognition.rmsl import RMSL
from mvsub.methods.recognition.rmsl_solver import (
    Data,
    Structure,
    initial_state,
    step,
    update_structure,
)
from mvsub.numerics.arrays import EPS
from mvsub.numerics.thin_product import ThinProduct
from synthetic import unpaired


def written_out(data, s):
    Z_c, Z_w = (part.Z.dense() for part in s.structures)
    return literal.State(data.U @ s.P, Z_c, Z_w, s.E, s.Y, s.mu)


# Rounding errors grow from one iteration to the next, so each is compared from a shared state.
# With 40 features the structures are thin, and P comes from the small system.
@pytest.mark.parametrize("n_features", [12, 40])
@pytest.mark.parametrize(
    ("alpha", "lam", "mu", "n_steps"), [(100, 0.01, 0.1, 2), (0.01, 0.01, 0.1, 8), (0.01, 1, 2, 3)]
)
def test_each_step_equals_the_literal_one(n_features, alpha, lam, mu, n_steps):
    X, y, views = unpaired(n_features=n_features, per_cell=12)
    X, y, views = X[5:].T, y[5:], views[5:]
    data, laplacians = Data(X, y, views), literal.laplacians(y, views)
    state = initial_state(data, np.random.default_rng(0).random((n_features, 4)), mu)
    for _ in range(n_steps):
        before = written_out(data, state)
        expected, residual = literal.step(X, *laplacians, before, alpha, lam, 1.1)
        state, measured = step(data, state, alpha, lam, 1.1)
        found = written_out(data, state)
        assert_same_state(replace(found, P=expected.P), expected, 1e-7)
        # Neither version knows P better than the condition of its system allows.
        H = literal.system(X, *laplacians, expected.Z_c, expected.Z_w, alpha, before.mu)
        np.testing.assert_allclose(found.P, expected.P, atol=1e-8 + 100 * EPS * np.linalg.cond(H))
        assert measured["residual"] == pytest.approx(residual, rel=1e-6)


def test_a_fit_starts_as_the_literal_version_does():
    X, y, views = sort_by_view(*unpaired(n_features=12, per_cell=12))
    start = np.random.RandomState(0).random((12, 4))
    settings = {"alpha": 0.02, "lam": 0.03, "mu": 0.2, "rho": 1.3, "max_iter": 2}
    fitted = RMSL(n_components=4, random_state=0, **settings).fit(X, y, views)
    expected = literal.rmsl(X.T, y, views, start, **settings)
    np.testing.assert_allclose(fitted.components_.T, expected, atol=1e-5)


def test_the_graph_products_equal_those_of_the_dense_laplacians():
    X, y, views = unpaired(n_views=3)
    X, y, views = X[7:].T, y[7:], views[7:]
    data, same_class = Data(X, y, views), y[:, None] == y
    L_w = lap(1.0 * ((views[:, None] == views) & ~same_class))
    np.testing.assert_allclose(data.times_L_c(X), X @ lap(1.0 * same_class), atol=1e-12)
    np.testing.assert_allclose(data.times_minus_L_w(X), -X @ L_w, atol=1e-12)


@pytest.mark.parametrize("t", [30, 1e-20])
def test_a_structure_keeps_what_the_data_sees_of_it(t):
    X, y, views = unpaired()
    data, rng = Data(X.T, y, views), np.random.default_rng(0)
    Z, change = (ThinProduct(rng.normal(size=(48, k)), rng.normal(size=(k, 48))) for k in (22, 8))
    old = Structure(Z, data.R.T @ Z.left, data.times_L_c(Z.right))
    part = update_structure(data, old, change, t, data.times_L_c)
    expected = data.R.T @ svt(Z.dense() + change.dense(), t)
    np.testing.assert_allclose(part.lifted(part.Z.right), expected, atol=1e-8)


def test_a_residual_lost_in_rounding_is_not_called_convergence():
    fitted = RMSL(random_state=0).fit(*unpaired())
    assert fitted.history_["residual"][-1] == 0
    assert fitted.history_["error"][-1] > 1e12
    assert fitted.stop_reason_ == "diverged"


def test_with_more_features_than_samples_the_projection_stays_in_their_span():
    X, y, views = unpaired(n_features=80)
    fitted = RMSL(n_components=4, max_iter=5, random_state=0).fit(X, y, views)
    P = fitted.components_
    np.testing.assert_allclose(P @ P.T, np.eye(4), atol=1e-10)
    np.testing.assert_allclose(P @ np.linalg.pinv(X) @ X, P, atol=1e-10)
    np.testing.assert_allclose(np.linalg.norm(fitted.transform(X), axis=1), 1)
