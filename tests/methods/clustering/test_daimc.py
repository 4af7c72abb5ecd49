import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from literal import daimc as literal
from literal.operators import unit
from mvsub.methods.clustering import daimc
from mvsub.methods.clustering.observed import unit_views
from mvsub.views.checking import check_views
from synthetic import gappy

XS, PRESENT, CLASSES = gappy(widths=(50, 9, 2))
VIEWS = unit_views(check_views(XS, PRESENT))
LABELS = [np.roll(CLASSES, shift) for shift in range(3)]


@pytest.mark.parametrize(("alpha", "beta"), [(1e-4, 1e4), (10.0, 1.0)])
def test_the_start_and_each_step_equal_the_transcription(alpha, beta):
    X, state = [unit(X.T) for X in XS], daimc.start(VIEWS, LABELS, 3)

    def compare(H, U, B):
        for ours, theirs in zip([state.H, *state.U, *state.B], [H, *U, *B], strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-5 * np.abs(theirs).max())

    compare(*literal.start(X, PRESENT.T, LABELS, 3))
    for _ in range(3):
        factors, objective = literal.sweep(X, PRESENT.T, (state.H, state.U, state.B), alpha, beta)
        assert daimc.step(state, VIEWS, alpha, beta)["objective"] == pytest.approx(objective)
        compare(*factors)


@pytest.mark.parametrize("view", VIEWS)
def test_the_gradients_vanish_at_U_and_B(view):
    rng = np.random.default_rng(0)
    H, B = rng.random((60, 3)), rng.normal(size=(view.X.shape[1], 3))
    U, seen = daimc.update_U(view, H, B, 2.0), H[view.present]
    gradient = (U @ seen.T - view.X.T) @ seen + 2.0 * B @ (B.T @ U - np.eye(3))
    np.testing.assert_allclose(gradient, 0, atol=1e-10)
    ridge = rng.random(len(U))
    B = daimc.update_B(U, ridge)
    np.testing.assert_allclose(U @ (U.T @ B - np.eye(3)) + ridge[:, None] * B, 0, atol=1e-10)


def test_H_descends_to_the_conditions_of_non_negative_least_squares():
    rng = np.random.default_rng(0)
    H, U = rng.random((60, 3)), [rng.normal(size=(view.X.shape[1], 3)) for view in VIEWS]
    losses = []
    for _ in range(100):
        H, loss = daimc.update_H(VIEWS, H, U)
        losses.append(loss)
    pairs = zip(VIEWS, U, strict=True)
    gradient = sum(view.padded((H[view.present] @ U_v.T - view.X) @ U_v) for view, U_v in pairs)
    assert (np.diff(losses) < 1e-10).all()
    assert H.min() >= 0
    assert gradient.min() > -0.02
    assert np.abs(H * gradient).max() < 2e-3


def test_absent_samples_start_together_and_disturb_no_other():
    view = VIEWS[0]
    labels = daimc.first_clusters(view, 4, 20, np.random.RandomState(0))
    assert len(set(labels[~view.present])) == 1
    assert adjusted_rand_score(CLASSES[view.present], labels[view.present]) == 1
