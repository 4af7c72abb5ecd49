import numpy as np
import pytest

from literal import imsl as literal
from literal.operators import lap, sqdist
from mvsub.methods.recognition.imsl_graphs import class_graph, view_graph
from mvsub.methods.recognition.imsl_solver import Part, Projected, update_Z
from mvsub.methods.recognition.imsl_targets import learn_targets
from mvsub.numerics.factored import Factored
from synthetic import unpaired

X, LABELS, VIEWS = (array[7:] for array in unpaired(n_views=3, per_cell=10))
SAME_CLASS, SAME_VIEW = LABELS[:, None] == LABELS, VIEWS[:, None] == VIEWS
EYE = np.eye(len(X))


@pytest.mark.parametrize("p", [2, 3, 6, 20], ids=["few", "contrasts", "lanczos", "dense"])
def test_targets_equal_those_of_the_dense_eigenproblem(p):
    np.testing.assert_allclose(
        learn_targets(X, LABELS, p), literal.targets(X.T, LABELS, p), atol=1e-9
    )


def test_targets_are_generalised_eigenvectors_in_ascending_order():
    distances = sqdist(X.T)
    G = np.exp(-distances / (2 * distances.mean()))
    Y = learn_targets(X, LABELS, 8)
    within, between = Y @ lap(G * SAME_CLASS), Y @ lap(G * ~SAME_CLASS)
    values = np.sum(within * Y, axis=1) / np.sum(between * Y, axis=1)
    np.testing.assert_allclose(within, values[:, None] * between, atol=1e-10)
    np.testing.assert_allclose(values[:3], 0, atol=1e-12)
    assert np.all(np.diff(values[2:]) > 0)


@pytest.mark.parametrize("k", [1, 4, 500])
def test_graphs_equal_the_literal_ones(k):
    np.testing.assert_array_equal(
        class_graph(X, LABELS, k).quadratic_form(EYE), literal.graph(X.T, SAME_CLASS, k)
    )
    np.testing.assert_array_equal(
        view_graph(X, LABELS, VIEWS, k).quadratic_form(EYE),
        literal.graph(X.T, SAME_VIEW & ~SAME_CLASS, k),
    )


@pytest.mark.parametrize("mu", [1e-3, 1.0])
def test_update_of_Z_solves_its_sylvester_equation(mu):
    rng = np.random.default_rng(0)
    A, F, (Z, Y2) = (
        rng.normal(size=(4, 9)),
        rng.normal(size=(4, len(X))),
        rng.random((2, 9, len(X))),
    )
    Y2 *= mu
    graph = view_graph(X, LABELS, VIEWS, 3)
    old = Part(Factored(None, Z), None, Factored(None, Y2))
    new, AZ = update_Z(old, Projected.of(A), F, graph, 0.3, mu)
    assert (new.J is None) == (mu < 1)
    Z, J = new.Z.dense(), 0 if new.J is None else new.J
    left = 0.6 * A.T @ A @ Z @ graph.quadratic_form(EYE) + A.T @ A @ Z + Z
    np.testing.assert_allclose(left, A.T @ F + J - Y2 / mu, atol=1e-10)
    np.testing.assert_allclose(new.multiplier.dense(), Y2 + mu * (Z - J), atol=1e-12)
    np.testing.assert_allclose(AZ, A @ Z, atol=1e-12)
