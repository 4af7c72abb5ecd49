import numpy as np
import pytest
from trust import calibration_error

import mvsub
from mvsub.diagnostics.calibration import calibrated, keeping_decisions
from mvsub.methods.auto.base import AutoPaired
from synthetic import few_labels, paired


def test_the_power_that_made_the_labels_is_found_without_seeing_them():
    rng = np.random.default_rng(0)
    spread = rng.dirichlet([3, 3, 3], size=3000)
    truth = spread**3 / (spread**3).sum(axis=1, keepdims=True)
    labels = rng.multinomial(1, truth).argmax(axis=1)

    def propagate(shown):
        return np.where(shown[:, None] >= 0, np.eye(3)[shown], spread)

    found = calibrated(spread, np.ones((3000, 3)), labels, np.arange(3000), propagate)
    np.testing.assert_allclose(found, truth, atol=0.03)


def test_one_label_a_class_is_enough_to_be_sure_of_clear_groups():
    Xs, labels = paired()
    model = mvsub.AutoClassifier().fit(Xs, few_labels(labels, 1))
    assert model.confidence_.mean() > 0.9


def test_a_decision_against_the_odds_becomes_a_tie_that_it_wins():
    P = np.array([[0.9, 0.1, 0], [0.4, 0.35, 0.25], [0.2, 0.8, 0], [0, 0, 0]])
    found = keeping_decisions(P, decided := np.array([1, 2, 1, 2]))
    np.testing.assert_array_equal(found.argmax(axis=1), decided)
    np.testing.assert_allclose(found[[0, 2]], [[0.5, 0.5, 0], [0.2, 0.8, 0]], atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("n_anchors", [300, 5000])
def test_probabilities_are_right_as_often_as_they_say(n_anchors):
    Xs, labels = paired(per_class=600, widths=(30, 30), noise=4)
    shown = few_labels(labels[:900], 30)
    model = mvsub.AutoClassifier(n_anchors=n_anchors).fit([X[:900] for X in Xs], shown)
    new = model.predict_proba([X[900:] for X in Xs])
    for P, truth in [
        (model.label_distributions_[shown < 0], labels[:900][shown < 0]),
        (new, labels[900:]),
    ]:
        right = P.argmax(axis=1) == truth
        assert 0.6 < right.mean() < 0.92
        assert calibration_error(P.max(axis=1), right) < 0.1


@pytest.mark.parametrize(
    "method", [mvsub.AutoClassifier(), mvsub.AutoClusterer(n_clusters=3, random_state=0)], ids=str
)
def test_the_decisions_are_those_of_the_uncalibrated_vote(method, monkeypatch):
    Xs, labels = paired(per_class=80, noise=2.5)
    new = [X[90:] for X in Xs]
    found = method.fit([X[:90] for X in Xs], few_labels(labels[:90])).predict(new)
    monkeypatch.setattr(type(method), "_vote", AutoPaired._vote)
    np.testing.assert_array_equal(method.predict(new), found)
