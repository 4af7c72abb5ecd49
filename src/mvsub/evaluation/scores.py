"""The scores of predicted classes and of clusters, as fractions."""

from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from mvsub.evaluation.draw import Task
from mvsub.numerics.arrays import Indices
from mvsub.views.labels import read_labels


def classification_scores(truth: Any, predicted: Any) -> dict[str, float]:
    """`accuracy`, `macro_f1` and `balanced_accuracy`, over the samples that `truth` labels.

    Args:
        truth: (n,); numbers or text. -1, None and NaN mean unlabelled, but -1 is a class if the
            only other one is 1.
        predicted: (n,). If both are Series, they are matched by their index.

    Examples:
        >>> classification_scores(["cat", "cat", "dog", None], ["cat", "dog", "dog", "dog"])
        {'accuracy': 0.6666666666666666, 'macro_f1': 0.6666666666666666, 'balanced_accuracy': 0.75}
    """
    truth, predicted = _labelled(truth, predicted)
    if (truth.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        raise ValueError("One of truth and predicted holds text, the other numbers. Convert one.")
    return _score_classes(truth, predicted)


def clustering_scores(truth: Any, clusters: Any) -> dict[str, float]:
    """Accuracy under the best matching of clusters to classes, and seven other scores.

    `nmi` divides the mutual information by the mean of the two entropies, and `nmi_max` by the
    larger. `precision`, `recall` and `f_score` count pairs of samples. The others are `ari` and
    `purity`.

    Args:
        truth: (n,); the classes, as for `classification_scores`.
        clusters: (n,); any numbers or names.

    Examples:
        >>> scores = clustering_scores(["cat", "cat", "dog", "dog"], [1, 1, 1, 0])
        >>> scores["accuracy"], round(scores["nmi"], 2)
        (0.75, 0.34)
    """
    return _score_clusters(*_labelled(truth, clusters))


def task_scores(task: Task, truth: Indices, predicted: Indices) -> dict[str, float]:
    """Every built-in score of a task, for samples that are all labelled."""
    score = _score_clusters if task == "clustering" else _score_classes
    return score(truth, predicted)


def _score_classes(truth: Indices, predicted: Indices) -> dict[str, float]:
    per_class = {"average": "macro", "zero_division": 0}
    # The mean recall is over the classes that occur in `truth`.
    recall = metrics.recall_score(truth, predicted, labels=np.unique(truth), **per_class)
    return {
        "accuracy": float(np.mean(truth == predicted)),
        "macro_f1": float(metrics.f1_score(truth, predicted, **per_class)),
        "balanced_accuracy": float(recall),
    }


def _score_clusters(truth: Indices, clusters: Indices) -> dict[str, float]:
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


def _labelled(truth: Any, predicted: Any) -> tuple[Indices, Indices]:
    found, is_found = read_labels(
        predicted, predicted, minus_one_is_a_class=True, words_are_classes=True
    )
    classes, known = read_labels(truth, predicted, minus_one_is_a_class=True)
    if set(classes.tolist()) != {-1, 1}:
        classes, known = read_labels(truth, predicted)
    if not known.any():
        raise ValueError("truth labels none of these samples, so there is nothing to score.")
    if (known & ~is_found).any():
        raise ValueError("Some labelled samples have no prediction. Give each one.")
    return classes, found[np.cumsum(is_found)[known] - 1]
