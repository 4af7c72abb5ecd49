import numpy as np
import pytest
from scipy import stats

from literal.amgl import amgl
from literal.fish_mml import fish_mml
from literal.mlan import mlan
from literal.mvar import mvar
from literal.operators import ang, lap, sqdist, sym
from literal.propagation import harmonic
from mvsub.data.catalogue import load_dataset
from mvsub.methods.semi_supervised.amgl import AMGL
from mvsub.methods.semi_supervised.concat_lp import ConcatLP
from mvsub.methods.semi_supervised.fish_mml import FISHMML
from mvsub.methods.semi_supervised.lp import LP
from mvsub.methods.semi_supervised.mlan import MLAN
from mvsub.methods.semi_supervised.mvar import MVAR
from synthetic import few_labels, paired

VIEWS, CLASSES = paired(widths=(70, 12, 6), noise=2.5)
LABELS = few_labels(CLASSES, per_class=4)


@pytest.mark.parametrize(("method", "correct"), [(AMGL, 145), (MVAR, 121), (MLAN, 146)])
def test_reference_values_on_msrcv1(data_dir_with, method, correct):
    data = load_dataset(
        "msrcv1", data_dir_with("msrcv1"), views=["CM", "HOG", "GIST", "LBP", "CENTRIST"]
    )
    y = np.unique(data.labels, return_inverse=True)[1]
    partial = few_labels(y, per_class=6)
    found = method().fit(data.views, partial).transduction_
    assert (found == y)[partial < 0].sum() == correct


@pytest.mark.parametrize(
    ("method", "Xs", "X"),
    [(LP, VIEWS[:1], VIEWS[0]), (ConcatLP, VIEWS, stats.zscore(np.hstack(VIEWS)))],
)
def test_label_propagation_equals_its_closed_form(method, Xs, X):
    expected = harmonic(lap(sym(ang(sqdist(X.T), 9))), LABELS)
    np.testing.assert_allclose(method().fit(Xs, LABELS).label_scores_, expected, atol=1e-10)


def test_lp_refuses_several_views():
    with pytest.raises(ValueError, match="works on one view"):
        LP().fit(VIEWS, LABELS)


def test_amgl_equals_its_transcription():
    model = AMGL().fit(VIEWS, LABELS)
    F, w, objective = amgl(VIEWS, LABELS)
    np.testing.assert_allclose(model.label_scores_, F, atol=1e-10)
    np.testing.assert_allclose(model.view_weights_, w / w.sum())
    np.testing.assert_allclose(model.history_["objective"], objective)


def test_mlan_equals_its_transcription():
    model = MLAN().fit(VIEWS, LABELS)
    S, F, watched = mlan(VIEWS, LABELS)
    np.testing.assert_allclose(model.graph_.toarray(), S, atol=1e-10)
    np.testing.assert_allclose(model.label_scores_, F, atol=1e-10)
    np.testing.assert_allclose(model.history_["objective"], watched)


# At the defaults, later weights span twelve powers of ten, and the transcription's normal equations
# lose most of their digits. tests/numerics/test_ridge.py covers such weights.
@pytest.mark.parametrize(
    "params", [{"max_iter": 2}, {"lam": 30.0, "r": 3.0, "labelled_weight": 5.0}]
)
def test_mvar_equals_its_transcription(params):
    model = MVAR(**params).fit(VIEWS, LABELS)
    F, Ws, w, objective = mvar(VIEWS, LABELS, **params)
    np.testing.assert_array_equal(model.transduction_, F.argmax(axis=1))
    np.testing.assert_allclose(model.view_weights_, w, rtol=1e-6)
    np.testing.assert_allclose(model.history_["objective"], objective, rtol=1e-6)
    for slopes, bias, W in zip(model.coefs_, model.intercepts_, Ws, strict=True):
        np.testing.assert_allclose(np.vstack([slopes, bias]), W, atol=1e-6)


def test_mvar_survives_the_collinear_features_of_hw(data_dir_with):
    data = load_dataset("hw", data_dir_with("hw"), views=["FAC", "MOR"])
    partial = few_labels(np.unique(data.labels, return_inverse=True)[1], per_class=20)
    model = MVAR(max_iter=12).fit(data.views, partial)
    assert model.n_iter_ == 12
    assert model.history_["objective"][-1] < model.history_["objective"][0]


@pytest.mark.parametrize("params", [{}, {"n_components": 4, "lam1": 1.0, "lam2": 50.0}])
def test_fish_mml_equals_its_transcription_and_climbs(params):
    model = FISHMML(**params).fit(VIEWS, LABELS)
    classes, Ps, objective = fish_mml(VIEWS, LABELS, **params)
    np.testing.assert_array_equal(model.transduction_, classes)
    np.testing.assert_allclose(model.history_["objective"], objective)
    assert (np.diff(model.history_["objective"]) >= 0).all()
    for P, other in zip(model.projections_, Ps, strict=True):
        np.testing.assert_allclose(P @ P.T, other @ other.T, atol=1e-8)


def test_mvar_warns_when_its_penalty_outweighs_the_data():
    Xs, labels = paired()
    with pytest.warns(UserWarning, match="outweighs views"):
        MVAR().fit([1e-8 * X for X in Xs], few_labels(labels, 3))
