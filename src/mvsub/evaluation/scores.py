"""Scores, as fractions."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from mvsub.numerics.arrays import Indices


def classification_scores(truth: Indices, predicted: Indices) -> dict[str, float]:
    """Accuracy."""
    return {"accuracy": float(np.mean(truth == predicted))}


def clustering_scores(truth: Indices, clusters: Indices) -> dict[str, float]:
    """Accuracy under the best matching, arithmetic-mean NMI, ARI, and scores over sample pairs."""
    counts = metrics.cluster.contingency_matrix(truth, clusters)
    matched = counts[linear_sum_assignment(counts, maximize=True)].sum()
    (_, wrongly_joined), (wrongly_split, joined) = metrics.pair_confusion_matrix(truth, clusters)
    return {
        "accuracy": float(matched / len(truth)),
        "nmi": float(metrics.normalized_mutual_info_score(truth, clusters)),
        "ari": float(metrics.adjusted_rand_score(truth, clusters)),
        "f_score": float(2 * joined / max(2 * joined + wrongly_joined + wrongly_split, 1)),
        "precision": float(joined / max(joined + wrongly_joined, 1)),
        "recall": float(joined / max(joined + wrongly_split, 1)),
    }
