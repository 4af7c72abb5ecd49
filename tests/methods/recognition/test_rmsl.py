import numpy as np
import pytest

from literal.operators import lap, svt
from literal.rmsl import rmsl
from mvsub.methods.recognition.rmsl import RMSL, Data, solve_rmsl, update_structure
from mvsub.numerics.thin_product import ThinProduct
from synthetic import unpaired


@pytest.mark.parametrize(
    ("alpha", "lam", "mu", "max_iter"), [(100, 0.01, 0.1, 3), (0.01, 0.01, 0.1, 8), (0.01, 1, 2, 4)]
)
def test_the_first_iterations_equal_the_literal_version(alpha, lam, mu, max_iter):
    X, y, views = unpaired(n_features=12, per_cell=12)
    X, y, views = X[5:].T, y[5:], views[5:]
    start = np.random.default_rng(0).random((12, 4))
    settings = {"alpha": alpha, "lam": lam, "mu": mu, "rho": 1.1, "max_iter": max_iter}
    P, _ = solve_rmsl(X, y, views, start, tol=1e-8, **settings)
    np.testing.assert_allclose(P, rmsl(X, y, views, start, **settings), atol=1e-6)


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
    B = ThinProduct(rng.normal(size=(48, 30)), rng.normal(size=(30, 48)))
    part = update_structure(data, B, t, data.times_L_c)
    expected = data.X @ svt(B.left @ B.right, t)
    np.testing.assert_allclose(part.X_left @ part.Z.right, expected, atol=1e-8)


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
