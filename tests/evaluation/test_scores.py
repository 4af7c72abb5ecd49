import itertools

import numpy as np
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
