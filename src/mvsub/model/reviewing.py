"""Judging a fit on a user's file: are there groups, how many, and do they come back?"""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from sklearn.base import clone

from mvsub.data.containers import UNLABELLED, Dataset, PairedData
from mvsub.diagnostics.evidence import NO_EVIDENCE, NoEvidenceWarning, lacks_groups
from mvsub.diagnostics.stability import Stability, stability, with_same_count
from mvsub.model.model import Model
from mvsub.numerics.arrays import Array, Indices, Mask
from mvsub.report.findings import Choice, Findings, Group, Refits
from mvsub.views.views import Views


@dataclass(frozen=True)
class Review:
    """A fitted model, its answer and confidence for each sample, and what is known of those."""

    model: Model
    data: Dataset
    found: Indices
    confidence: Array
    findings: Findings


def fit_and_review(unfitted: Model, data: Dataset, refits: int, seed: int) -> Review:
    """With `refits` at 0, the clusters' stability is not measured."""
    # The test below sees the file's own values, whatever the method and the steps before it.
    with warnings.catch_warnings(action="ignore", category=NoEvidenceWarning):
        model, found = unfitted.fit(data)
    confidence, measure = model.fitted_confidence(data, found)
    groups = [_group(model, data, name, found == name, confidence) for name in np.unique(found)]
    findings = Findings(not model.class_names, groups, measure, _choice(model))
    if findings.are_clusters and isinstance(data, PairedData):
        if lacks_groups(Views(data.views, data.present, data.kinds)):
            warnings.warn(NO_EVIDENCE, NoEvidenceWarning, stacklevel=2)
        if refits and (measured := _stability(model, data, found, refits, seed)):
            pairs = zip(groups, np.ma.masked_invalid(measured.jaccard).tolist(), strict=True)
            findings = replace(
                findings,
                groups=[replace(group, stability=overlap) for group, overlap in pairs],
                refits=Refits(measured.n_samples, measured.ari.tolist()),
            )
    return Review(model, data, found, confidence, findings)


def _group(model: Model, data: Dataset, group: int, members: Mask, confidence: Array) -> Group:
    given = model.given(data)
    answers = confidence[members & ~given]
    return Group(
        name=model.class_names[group] if model.class_names else str(group),
        size=int(members.sum()),
        n_given=int((members & given).sum()),
        confidence=float(answers.mean()) if answers.size else None,
        label=None if model.class_names else _commonest_label(data, members),
    )


def _commonest_label(data: Dataset, members: Mask) -> tuple[str, float] | None:
    if data.labels is None or not (known := members & (data.labels != UNLABELLED)).any():
        return None
    counts = np.bincount(data.labels[known])
    return data.class_names[counts.argmax()], float(counts.max() / counts.sum())


def _choice(model: Model) -> Choice | None:
    evidence = getattr(model.method, "n_clusters_evidence_", None)
    if evidence is None:
        return None
    headings = [name for name in evidence if name != "n_clusters"]
    values = np.column_stack([evidence[name] for name in headings]).tolist()
    rows = dict(zip(evidence["n_clusters"].tolist(), values, strict=True))
    chooser = "auto_cluster" + f", on behalf of {model.name}," * (model.name != "auto_cluster")
    return Choice(model.method.n_clusters_, chooser, headings, rows)


def _stability(
    model: Model, data: PairedData, found: Indices, refits: int, seed: int
) -> Stability | None:
    def refit(rows: Indices) -> Indices:
        steps = {name: getattr(model, name) for name in ("preprocess", "impute")}
        fresh = {name: clone(step) for name, step in steps.items() if step is not None}
        part = data.take(rows)
        # A rare view may be absent from a whole subsample.
        kept = np.flatnonzero(part.present.sum(axis=0))
        part = part.select_views([part.view_names[view] for view in kept])
        return Model(name=model.name, method=with_same_count(model.method), **fresh).fit(part)[1]

    try:
        return stability(found, refit, refits, seed)
    except Exception as error:  # A user's method can raise anything, and the whole fit is done.
        warnings.warn(
            f"The clusters' stability is unknown, since a refit on fewer samples failed: {error}",
            stacklevel=2,
        )
        return None
