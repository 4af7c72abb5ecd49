import numpy as np
import pytest
from scipy import sparse

from literal.operators import polar, unit
from literal.pimvc import pimvc as literal
from mvsub.methods.clustering import pimvc
from mvsub.methods.clustering.observed import unit_views
from mvsub.views.checking import check_views
from synthetic import gappy


@pytest.mark.parametrize(("lam", "beta"), [(1e5, 1.0), (0.5, 0.1)])
def test_it_equals_its_transcription_and_descends(lam, beta):
    Xs, present, _ = gappy(widths=(70, 9, 10), noise=1.0)
    model = pimvc.PIMVC(n_clusters=3, lam=lam, beta=beta, random_state=0).fit(Xs, present=present)
    Y, history = literal([unit(X.T) for X in Xs], present.T, 3, lam, beta)
    np.testing.assert_allclose(model.embedding_, Y.T, atol=1e-6 * np.abs(Y).max())
    np.testing.assert_allclose(model.history_["objective"], history)
    assert (np.diff(history) < 1e-12).all()


def test_the_gradient_vanishes_at_Y():
    views = unit_views(check_views(*gappy()[:2]))
    state = pimvc.start(views, 3, 4)
    Y = pimvc.update_Y(state, views, 2.0)
    pairs = zip(views, state.P, strict=True)
    misfit = sum(view.padded(Y[view.present] - view.X @ P) for view, P in pairs)
    np.testing.assert_allclose(misfit + 2.0 * state.L @ Y, 0, atol=1e-9)


@pytest.mark.parametrize("width", [2, 10, 40])
def test_P_solves_the_procrustes_problem_even_with_fewer_features_than_clusters(width):
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(20, width)), rng.normal(size=(20, 3))
    root = np.linalg.cholesky(X.T @ X + 0.5 * np.eye(width))
    best = polar(np.linalg.solve(root, X.T @ Y))
    np.testing.assert_allclose(root.T @ pimvc.update_P(X, Y, 0.5), best, atol=1e-7)


def test_large_sparse_views_start_from_the_same_axes():
    X = sparse.csr_array(np.maximum(np.random.default_rng(0).normal(size=(320, 310)) - 2, 0))
    axes = pimvc.principal_axes(X.toarray(), 3)
    np.testing.assert_allclose(pimvc.principal_axes(X, 3), axes, atol=1e-8)
