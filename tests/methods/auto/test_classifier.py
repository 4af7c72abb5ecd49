import numpy as np
import pytest
from scipy import sparse

from mvsub.data.catalogue import load_dataset
from mvsub.methods.auto.classifier import AutoClassifier, balance, choose_anchors, propagate
from synthetic import few_labels, paired


def test_probabilities_agree_with_the_labels():
    Xs, labels = paired(noise=1.5)
    partial = few_labels(labels)
    names = np.array(["a", "b", "c", -1], dtype=object)[partial]
    model = AutoClassifier().fit(Xs, names)
    new = paired(noise=2.0)[0]
    for P, found in [
        (model.label_distributions_, model.transduction_),
        (model.predict_proba(new), model.predict(new)),
    ]:
        assert P.min() >= 0
        np.testing.assert_allclose(P.sum(axis=1), 1)
        np.testing.assert_array_equal(model.classes_[P.argmax(axis=1)], found)
    known = partial >= 0
    np.testing.assert_array_equal(model.label_distributions_[known], np.eye(3)[partial[known]])


@pytest.mark.parametrize("n_anchors", [30, 5000])
def test_sample_order_does_not_matter(n_anchors):
    Xs, labels = paired(per_class=40, noise=1.5)
    partial, order = few_labels(labels, 25), np.random.default_rng(0).permutation(120)
    model = AutoClassifier(n_anchors=n_anchors)
    expected = model.fit(Xs, partial).label_distributions_[order]
    found = model.fit([X[order] for X in Xs], partial[order]).label_distributions_
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_every_sample_may_be_labelled():
    Xs, labels = paired()
    np.testing.assert_array_equal(AutoClassifier().fit(Xs, labels).predict(Xs), labels)


def test_a_rare_class_has_anchors():
    Z = np.arange(1000.0)[:, None]
    labels = np.full(1000, -1)
    labels[:500], labels[[701, 702]] = 0, 1
    anchors = choose_anchors(Z, labels, 10)
    assert {701, 702} <= set(anchors)
    assert len(anchors) <= 32


def test_an_unreached_sample_copies_the_nearest_reached_one():
    W = sparse.csr_array(np.kron(np.eye(3), [[0, 1], [1, 0]]))
    Z = np.array([[0.0], [1], [10], [11], [13], [14]])
    F = propagate(W, Z, np.array([0, -1, 1, -1, -1, -1]))
    np.testing.assert_allclose(F, np.eye(2)[[0, 0, 1, 1, 1, 1]])


def test_balance_follows_the_labels_shares_not_equal_sizes():
    labels = np.array([0, 0, 0, 1, -1, -1, -1, -1])
    proportional = np.vstack([np.eye(2)[labels[:4]], np.tile([0.75, 0.25], (4, 1))])
    np.testing.assert_allclose(balance(proportional, labels), proportional)
    undecided = np.vstack([proportional[:4], np.full((4, 2), 0.5)])
    np.testing.assert_allclose(balance(undecided, labels)[4:], [[9 / 14, 5 / 14]] * 4)


def test_two_samples_are_too_few():
    with pytest.raises(ValueError, match="at least 3 samples"):
        AutoClassifier().fit([np.eye(2)], [0, 1])


def test_refinement_helps_on_msrcv1(data_dir_with):
    data = load_dataset("msrcv1", data_dir_with("msrcv1"))
    labels = np.unique(data.labels, return_inverse=True)[1]
    plain, refined = (
        np.mean(
            AutoClassifier(n_refinements=n).fit(data.views, few_labels(labels)).transduction_
            == labels
        )
        for n in (0, 2)
    )
    assert refined > max(plain, 0.85)
