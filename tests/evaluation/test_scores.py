import itertools

import numpy as np
import pytest

from mvsub.evaluation.scores import clustering_scores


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
        }
    )


def test_surplus_clusters_count_as_errors():
    scores = clustering_scores(np.array([0, 0, 1, 1]), np.arange(4))
    assert (scores["accuracy"], scores["precision"], scores["f_score"]) == (0.5, 0, 0)
