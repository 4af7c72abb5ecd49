import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from literal.tsvd_msc import tsvd_msc as literal_tsvd_msc
from mvsub import TSVDMSC
from mvsub.evaluation.scores import clustering_scores
from mvsub.methods.clustering import tsvd_msc
from mvsub.numerics.tubal import from_spectrum
from synthetic import paired

XS, _ = paired(per_class=11, widths=(50, 8, 5), noise=1.0)


def affinity(Z):
    return (np.abs(Z) + np.abs(Z).mT).sum(axis=0)


@pytest.mark.parametrize("n", [32, 33])
def test_its_iterates_equal_the_transcription(n):
    Xs = [X[:n] for X in XS]
    model = TSVDMSC(n_clusters=3, lam=0.2, max_iter=18, tol=0, dtype="float64").fit(Xs)
    G = literal_tsvd_msc(Xs, 0.2, max_iter=18)[1]
    np.testing.assert_allclose(model.affinity_, affinity(G), atol=1e-8)


def test_the_default_stop_is_close_to_the_authors():
    model = TSVDMSC(n_clusters=3, lam=0.2).fit(XS)
    expected = affinity(literal_tsvd_msc(XS, 0.2)[0])
    assert model.stop_reason_ == "converged"
    assert np.linalg.norm(model.affinity_ - expected) < 0.01 * np.linalg.norm(expected)


def test_the_z_step_solves_its_normal_equations():
    state = tsvd_msc.start(XS, "float64")
    for _ in range(14):
        tsvd_msc.step(state, 0.2)
    rows = state.rows[1]
    B, G = from_spectrum(state.B[1], 33), from_spectrum(state.G[1], 33)
    X, anchor = state.X[rows], G - B @ state.w[rows]
    Z = anchor + B @ (tsvd_msc.update_Z(state, rows) - B.T @ anchor)
    assert G.any()
    np.testing.assert_allclose(
        X.T @ (X - X @ Z - state.E[rows] + state.U[rows]), Z - anchor, atol=1e-9
    )


def test_samples_sorted_by_class_leak_their_labels():
    Xs, y = paired(n_classes=5, per_class=40, widths=(20, 20, 20), noise=2.5)
    model, order = TSVDMSC(n_clusters=5, random_state=0), np.argsort(y)
    shuffled = clustering_scores(y, model.fit_predict(Xs))["accuracy"]
    leaked = clustering_scores(y[order], model.fit_predict([X[order] for X in Xs]))["accuracy"]
    assert leaked > shuffled + 0.25


def test_zero_coefficients_are_not_passed_off_as_a_result():
    with pytest.warns(ConvergenceWarning, match="all zero"):
        TSVDMSC(n_clusters=3, max_iter=1).fit(XS)
    with pytest.raises(ValueError, match="zero in every view"):
        TSVDMSC(n_clusters=3).fit([0 * X for X in XS])
