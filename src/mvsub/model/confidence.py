"""The best measure of confidence that a fitted method allows."""

from typing import Any, Literal, TypeAlias

import numpy as np

from mvsub.diagnostics.confidence import lead_share
from mvsub.numerics.arrays import Array, Indices

Measure: TypeAlias = Literal["probability", "lead", "centrality"]


def measure_for_new(method: Any) -> Measure:
    if hasattr(method, "predict_proba"):
        return "probability"
    # Every recogniser inherits `class_scores`, but one with its own classifier has no gallery.
    can_score = method.task != "recognition" or hasattr(method, "gallery_")
    return "lead" if can_score and hasattr(method, "class_scores") else "centrality"


def answer(method: Any, X: Any, **gaps: Any) -> tuple[Indices, Array | None]:
    """The method's predictions, and its own confidence in them if it has one."""
    measure = measure_for_new(method)
    if measure == "probability":
        shares = np.asarray(method.predict_proba(X, **gaps))
        groups = getattr(method, "classes_", np.arange(shares.shape[1]))
        return groups[shares.argmax(axis=1)], shares.max(axis=1)
    found = np.asarray(method.predict(X, **gaps))
    return found, lead_share(method.class_scores(X, **gaps)) if measure == "lead" else None


def kept_confidence(method: Any) -> tuple[Array, Measure] | None:
    """The method's own confidence in the samples of its fit, if it kept one."""
    if (own := getattr(method, "confidence_", None)) is not None:
        return np.asarray(own), "probability"
    scores = getattr(method, "label_scores_", None)
    # Scores of only 0 and 1 are bare labels.
    if scores is not None and ((scores != 0) & (scores != 1)).any():
        return lead_share(scores), "lead"
    return None
