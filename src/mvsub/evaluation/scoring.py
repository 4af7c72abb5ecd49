"""The scorer for a user's own labels, in any form that an estimator takes."""

from typing import Any

import numpy as np

from mvsub.evaluation import scores
from mvsub.numerics.arrays import Indices
from mvsub.views.alignment import index_of
from mvsub.views.labels import read_labels
from mvsub.views.view_list import Naming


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
    count, naming = len(predicted), Naming(ids=index_of(predicted))
    found, is_found = read_labels(predicted, count, naming, minus_one_is_a_class=True)
    classes, known = read_labels(truth, count, naming, minus_one_is_a_class=True)
    if set(classes.tolist()) != {-1, 1}:
        classes, known = read_labels(truth, count, naming)
    if not known.any():
        raise ValueError("truth labels none of these samples, so there is nothing to score.")
    if (known & ~is_found).any():
        raise ValueError("Some labelled samples have no prediction. Give each one.")
    return classes, found[np.cumsum(is_found)[known] - 1]
