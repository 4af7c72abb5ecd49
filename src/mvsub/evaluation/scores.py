"""Scores, as fractions."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from mvsub.evaluation.draw import Task
from mvsub.numerics.arrays import Indices


def task_scores(task: Task, truth: Indices, predicted: Indices) -> dict[str, float]:
    """Every built-in score of a task."""
    scores = clustering_scores if task == "clustering" else classification_scores
    return scores(truth, predicted)


def classification_scores(truth: Indices, predicted: Indices) -> dict[str, float]:
    """Accuracy, the mean F1 of the classes, and the mean recall of those that occur in `truth`."""
    per_class = {"average": "macro", "zero_division": 0}
    recall = metrics.recall_score(truth, predicted, labels=np.unique(truth), **per_class)
    return {
        "accuracy": float(np.mean(truth == predicted)),
        "macro_f1": float(metrics.f1_score(truth, predicted, **per_class)),
        "balanced_accuracy": float(recall),
    }


def clustering_scores(truth: Indices, clusters: Indices) -> dict[str, float]:
    """Accuracy under the best matching, NMI, ARI, scores over sample pairs, and purity.

    `nmi` divides by the mean of the two entropies, and `nmi_max` by the larger.
    """
    counts = metrics.cluster.contingency_matrix(truth, clusters)
    matched = counts[linear_sum_assignment(counts, maximize=True)].sum()
    (_, wrongly_joined), (wrongly_split, joined) = metrics.pair_confusion_matrix(truth, clusters)
    nmi = metrics.normalized_mutual_info_score
    return {
        "accuracy": float(matched / len(truth)),
        "nmi": float(nmi(truth, clusters)),
        "ari": float(metrics.adjusted_rand_score(truth, clusters)),
        "f_score": float(2 * joined / max(2 * joined + wrongly_joined + wrongly_split, 1)),
        "precision": float(joined / max(joined + wrongly_joined, 1)),
        "recall": float(joined / max(joined + wrongly_split, 1)),
        "purity": float(counts.max(axis=0).sum() / len(truth)),
        "nmi_max": float(nmi(truth, clusters, average_method="max")),
    }
