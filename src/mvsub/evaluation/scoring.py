"""The scorer for a user's own labels, in any form that an estimator takes."""

from typing import Any

import numpy as np

from mvsub.evaluation import scores
from mvsub.numerics.arrays import Indices
from mvsub.views.labels import read_labels


def classification_scores(truth: Any, predicted: Any) -> dict[str, float]:
    """Accuracy, macro-F1 and balanced accuracy, over the samples that `truth` labels.

    Two Series are matched by their index. -1 means unlabelled, unless the classes are -1 and 1.
    """
    truth, predicted = _labelled(truth, predicted)
    if (truth.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        raise ValueError("One of truth and predicted holds text, the other numbers. Convert one.")
    return scores.classification_scores(truth, predicted)


def clustering_scores(truth: Any, clusters: Any) -> dict[str, float]:
    """Accuracy, NMI, ARI, purity and scores over pairs. Labels as for `classification_scores`."""
    return scores.clustering_scores(*_labelled(truth, clusters))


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
