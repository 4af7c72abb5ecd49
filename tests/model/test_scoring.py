from dataclasses import replace

import numpy as np

import mvsub
from datasets import paired_data, unpaired_data
from mvsub.model.model import Model
from mvsub.model.scoring import cross_validate, score_clusters


def test_cross_validation_is_at_chance_where_the_labels_are_random():
    data = paired_data(noise=0.3)
    data = replace(data, labels=np.random.default_rng(0).permutation(data.labels))
    model, found = Model(name="lp", method=mvsub.ConcatLP()).fit(data)
    np.testing.assert_array_equal(found, data.labels)
    card = cross_validate(model, data, seed=0)
    assert all(scores["accuracy"] < 0.55 for scores in card.scores.values())
    assert np.sum(card.confusion, axis=1).tolist() == np.bincount(data.labels).tolist()
    assert np.trace(card.confusion) / 60 == card.scores["lp"]["accuracy"]


def test_a_recogniser_is_cross_validated_and_a_lone_label_is_never_hidden():
    data = unpaired_data()
    labels = np.where(data.labels == 0, -1, data.labels)
    labels[np.argmax(data.labels == 0)] = 0
    data = replace(data, labels=labels)
    card = cross_validate(Model(name="knn", method=mvsub.KNN()).fit(data)[0], data, seed=0)
    assert card.labels == list(data.class_names[1:])
    assert card.scores["knn"] == {"accuracy": 1, "balanced accuracy": 1}
    assert "1 label could not be hidden" in card.description


def test_one_label_a_class_cannot_be_cross_validated():
    data = paired_data(noise=0.3)
    labels = np.full(60, -1)
    labels[np.unique(data.labels, return_index=True)[1]] = range(3)
    data = replace(data, labels=labels)
    assert cross_validate(Model(name="mvar", method=mvsub.MVAR()).fit(data)[0], data, 0) is None


def test_clusters_are_scored_on_the_labelled_samples_beside_k_means():
    data = paired_data(noise=0.3)
    halved = replace(data, labels=np.where(np.arange(60) < 30, data.labels, -1))
    found = np.where(np.arange(60) < 30, 2 - data.labels, np.arange(60) % 3)
    card = score_clusters(Model(name="mine", method=None), halved, found, seed=0)
    perfect = {"ARI": 1, "accuracy": 1}
    assert card.scores == {"mine": perfect, "k-means (control)": perfect}
    assert np.sum(card.confusion) == np.trace(np.fliplr(card.confusion)) == 30
