import numpy as np
import pytest

from literal import ueaf as literal
from literal.operators import lap, sqdist, sym, unit
from mvsub.methods.clustering import ueaf
from mvsub.methods.clustering.observed import unit_views
from mvsub.views.checking import check_views
from synthetic import gappy

XS, PRESENT, _ = gappy(noise=1.0)
VIEWS = unit_views(check_views(XS, PRESENT))


def under_way(weights):
    """A state after two steps, and an S that it is made to agree with."""
    state = ueaf.start(VIEWS, 3, weights.lam1, np.random.RandomState(0))
    for _ in range(2):
        ueaf.step(state, VIEWS, weights, with_graph=True)
    S = ueaf.update_S(state, weights)
    state.L = lap(sym(S**2))
    return state, S


def inferred(state):
    return [T @ state.P[~view.present].T for T, view in zip(state.T, VIEWS, strict=True)]


@pytest.mark.parametrize("values", [(0.01, 0.1, 1e-5, 3.0), (1.0, 10.0, 1.0, 2.0)])
def test_a_step_equals_the_transcription(values):
    weights = ueaf.Weights(*values)
    state, S = under_way(weights)
    now = literal.Unknowns(list(state.U), inferred(state), S, state.F, state.a)
    P, objective = literal.sweep([unit(X.T) for X in XS], PRESENT.T, now, *values)
    measured = ueaf.step(state, VIEWS, weights, with_graph=True)
    assert measured["objective"] == pytest.approx(objective)
    ours = [state.P, state.L, state.a, *state.U, *inferred(state)]
    for found, expected in zip(ours, [P.T, lap(sym(now.S**2)), now.a, *now.U, *now.E], strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-6)


def test_the_objective_falls_while_the_graph_stands():
    weights = ueaf.Weights(1.0, 10.0, 1.0, 3.0)
    state, _ = under_way(weights)
    history = [ueaf.step(state, VIEWS, weights, with_graph=False)["objective"] for _ in range(10)]
    assert (np.diff(history) < 0).all()


def test_the_gradients_vanish_at_P_and_E():
    weights = ueaf.Weights(1.0, 10.0, 1.0, 3.0)
    state, S = under_way(weights)
    P, roughness = ueaf.update_P(state, VIEWS, weights)
    assert roughness == pytest.approx(10.0 / 2 * np.vdot(sqdist(P.T), S**2), rel=1e-5)
    gradient = np.zeros_like(P)
    for c, view, U, E in zip(state.a**3, VIEWS, state.U, inferred(state), strict=True):
        whole = view.padded(view.X)
        whole[~view.present] = E.T
        gradient += c * ((P @ U.T - whole) @ U + 10.0 * state.L @ P)
    np.testing.assert_allclose(gradient, 0, atol=1e-7)
    for system, view, U, E in zip(state.systems, VIEWS, state.U, inferred(state), strict=True):
        np.testing.assert_allclose(system @ E, U @ state.P[~view.present].T, atol=1e-9)
