import itertools

import numpy as np
import pandas as pd
import pytest

from mvsub.evaluation.scores import classification_scores, clustering_scores


def entropy(*labelings):
    shares = np.unique(np.stack(labelings), axis=1, return_counts=True)[1] / len(labelings[0])
    return -np.sum(shares * np.log(shares))


@pytest.mark.parametrize("seed", range(3))
def test_clustering_scores_equal_their_definitions(seed):
    truth, clusters = np.random.default_rng(seed).integers(4, size=(2, 40))
    pairs = list(itertools.combinations(range(40), 2))
    same_class, same_cluster = (
        np.array([labels[i] == labels[j] for i, j in pairs]) for labels in (truth, clusters)
    )
    both = (same_class & same_cluster).sum()
    precision, recall = both / same_cluster.sum(), both / same_class.sum()
    chance = same_class.sum() * same_cluster.sum() / len(pairs)
    entropies = entropy(truth) + entropy(clusters)
    matchings = map(np.array, itertools.permutations(range(4)))
    assert clustering_scores(truth, clusters) == pytest.approx(
        {
            "accuracy": max(np.mean(matching[clusters] == truth) for matching in matchings),
            "nmi": 2 * (entropies - entropy(truth, clusters)) / entropies,
            "ari": (both - chance) / ((same_class.sum() + same_cluster.sum()) / 2 - chance),
            "f_score": 2 * precision * recall / (precision + recall),
            "precision": precision,
            "recall": recall,
            "purity": sum(np.bincount(truth[clusters == k]).max() for k in set(clusters)) / 40,
            "nmi_max": (entropies - entropy(truth, clusters))
            / max(entropy(truth), entropy(clusters)),
        }
    )


def test_surplus_clusters_count_as_errors():
    scores = clustering_scores(np.array([0, 0, 1, 1]), np.arange(4))
    assert (scores["accuracy"], scores["precision"], scores["f_score"]) == (0.5, 0, 0)
    assert (scores["purity"], scores["nmi_max"]) == pytest.approx((1, 0.5))


def test_classification_scores_weigh_the_classes_alike():
    truth, predicted = np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 2, 0, 1])
    # Class 2 is predicted but never true: its F1 is 0, and it has no recall.
    assert classification_scores(truth, predicted) == pytest.approx(
        {"accuracy": 4 / 6, "macro_f1": (3 / 4 + 2 / 3) / 3, "balanced_accuracy": 5 / 8}
    )


TRUTH, FOUND = [0, 1, 1, 0], [0, 1, 1, 1]
IDS = list("abcd")


@pytest.mark.parametrize("scores", [classification_scores, clustering_scores])
@pytest.mark.parametrize(
    ("truth", "found"),
    [
        (TRUTH, FOUND),
        (np.c_[TRUTH], np.array(FOUND, float)),
        (pd.Series(TRUTH, IDS).iloc[[1, 0, 3, 2]], pd.Series(FOUND, IDS)),
        ([-1, *TRUTH, None], [0, *FOUND, -1]),
        (["x", "y", "y", "x", np.nan], list("xyyyx")),
        ([-1, 1, 1, -1], [-1, 1, 1, 1]),
    ],
)
def test_every_form_of_labels_scores_alike(scores, truth, found):
    assert scores(truth, found)["accuracy"] == 0.75


@pytest.mark.parametrize(
    ("truth", "found", "message"),
    [
        (TRUTH, FOUND[1:], "one label for each"),
        (TRUTH, [0, None, 1, 1], "no prediction"),
        (TRUTH, list("0111"), "text"),
        ([None] * 4, FOUND, "nothing to score"),
    ],
)
def test_labels_that_cannot_be_compared_are_refused(truth, found, message):
    with pytest.raises(ValueError, match=message):
        classification_scores(truth, found)
