"""Judging a fit on a user's file: are there groups, do they come back, and what do they follow?"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mvsub.data.containers import UNLABELLED, Dataset
from mvsub.diagnostics.associations import associations
from mvsub.diagnostics.evidence import NO_EVIDENCE, NoEvidenceWarning, lacks_groups
from mvsub.diagnostics.sampling import some_rows
from mvsub.diagnostics.stability import stability
from mvsub.model.model import Model, feature_names
from mvsub.model.scoring import cross_validate, score_clusters
from mvsub.numerics.arrays import Array, Indices
from mvsub.report.findings import ClusterCount, ColumnTest, Distrusted, Findings, Group, Refits

_MOST_LISTED = 10_000


@dataclass(frozen=True)
class Review:
    """A fitted model, its answer and confidence for each sample, and what is known of those."""

    model: Model
    data: Dataset
    found: Indices
    confidence: Array
    findings: Findings


def fit_and_review(unfitted: Model, data: Dataset, refits: int, seed: int) -> Review:
    """With `refits` at 0 there is only the one fit: no stability, and no cross-validation."""
    # The test below sees the file's own values, whatever the method and the steps before it.
    with warnings.catch_warnings(action="ignore", category=NoEvidenceWarning):
        model, found = unfitted.fit(data)
    confidence, measure = model.fitted_confidence(data, found)
    findings = Findings(
        are_clusters=not model.class_names,
        groups=_groups(model, data, found, confidence),
        measure=measure,
        count=_cluster_count(model),
        distrusted=[each for each in _distrusted(model.method, data) if each.count],
    )
    if data.samples is not None:
        findings = _with_column_tests(findings, data, found)
    if findings.are_clusters:
        if lacks_groups(data.as_views()):
            warnings.warn(NO_EVIDENCE, NoEvidenceWarning, stacklevel=2)
        findings = replace(findings, scorecard=score_clusters(model, data, found, seed))
        if refits:
            with _tolerating("The clusters' stability is unknown, since a refit on fewer samples"):
                findings = _with_stability(findings, model, data, found, refits, seed)
    elif refits:
        with _tolerating("The accuracy is unknown, since a refit with fewer labels"):
            findings = replace(findings, scorecard=cross_validate(model, data, seed))
    return Review(model, data, found, confidence, findings)


def value_text(value: Any) -> str:
    """A value of the sample table as it is shown."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.4g}"
    return str(value).removesuffix(" 00:00:00")


@contextmanager
def _tolerating(what: str) -> Iterator[None]:
    """A failed refit is a warning, since the whole fit is done."""
    try:
        yield
    except Exception as error:  # A user's method can raise anything.
        warnings.warn(f"{what} failed: {error}", stacklevel=3)


def _groups(model: Model, data: Dataset, found: Indices, confidence: Array) -> list[Group]:
    is_given, groups = model.given(data), []
    for group in np.unique(found):
        members = found == group
        answered = confidence[members & ~is_given]
        groups.append(
            Group(
                name=model.class_names[group] if model.class_names else str(group),
                size=int(members.sum()),
                n_given=int((members & is_given).sum()),
                confidence=float(answered.mean()) if answered.size else None,
            )
        )
    return groups


def _cluster_count(model: Model) -> ClusterCount | None:
    evidence = getattr(model.method, "n_clusters_evidence_", None)
    if evidence is None:
        return None
    headings = [name for name in evidence if name != "n_clusters"]
    values = np.column_stack([evidence[name] for name in headings]).tolist()
    is_own = model.name == "auto_cluster"
    return ClusterCount(
        chosen=model.method.n_clusters_,
        runner_up=getattr(model.method, "n_clusters_runner_up_", None),
        chooser="auto_cluster" if is_own else f"auto_cluster, on behalf of {model.name},",
        headings=headings,
        evidence=dict(zip(evidence["n_clusters"].tolist(), values, strict=True)),
    )


def _with_stability(
    findings: Findings, model: Model, data: Dataset, found: Indices, refits: int, seed: int
) -> Findings:
    measured = stability(found, lambda rows: model.refit(data.take(rows)), refits, seed)
    overlaps = np.ma.masked_invalid(measured.jaccard).tolist()
    pairs = zip(findings.groups, overlaps, strict=True)
    return replace(
        findings,
        groups=[replace(group, stability=overlap) for group, overlap in pairs],
        refits=Refits(measured.n_samples, measured.ari.tolist()),
    )


def _with_column_tests(findings: Findings, data: Dataset, found: Indices) -> Findings:
    assert data.samples is not None
    table = data.samples.rename(columns=str)
    if not findings.are_clusters:  # Classes follow their own labels by design.
        table = table.drop(columns=[name for name in table if _holds_labels(table[name], data)])
    tests = []
    for each in associations(table, found):
        parts = [table[each.column][found == group].dropna() for group in np.unique(found)]
        typical = [_typical(part, each.reading) for part in parts]
        tests.append(ColumnTest(**asdict(each), typical=typical))
    tested = {test.column for test in tests}
    return replace(findings, tests=tests, untested=[name for name in table if name not in tested])


def _holds_labels(column: pd.Series, data: Dataset) -> bool:
    assert data.labels is not None
    rows = some_rows(data.labels != UNLABELLED, _MOST_LISTED)
    names = [data.class_names[label] for label in data.labels[rows]]
    return list(map(value_text, column.iloc[rows])) == names


def _typical(values: pd.Series, reading: str) -> str:
    """The median, or the commonest level and its share."""
    if values.empty:
        return ""
    if reading == "numbers":
        return value_text(values.median())
    counts = values.value_counts()
    return f"{value_text(counts.index[0])} ({counts.iloc[0] / len(values):.0%})"


def _distrusted(method: Any, data: Dataset) -> Iterator[Distrusted]:
    """What a method says that it set aside, in the attributes that the auto methods have."""
    ids, views = data.ids, data.view_names
    if (masks := getattr(method, "distrusted_cells_", None)) is not None:
        count, places = 0, []
        for view, mask in enumerate(masks):
            rows, columns = sparse.csr_array(mask).nonzero()
            count += len(rows)
            names = feature_names(data, view)
            if len(names) != mask.shape[1]:  # A step before the method has made other features.
                names = [""] * mask.shape[1]
            cells = zip(rows[:_MOST_LISTED], columns, strict=False)
            places += [(ids[row], views[view], names[column]) for row, column in cells]
        yield Distrusted("cell", count, places)
    if (mask := getattr(method, "distrusted_pairs_", None)) is not None:
        pairs = np.argwhere(mask)
        places = [(ids[row], views[view], "") for row, view in pairs[:_MOST_LISTED]]
        yield Distrusted("pair", len(pairs), places)
    for kind, attribute in (("sample", "distrusted_samples_"), ("duplicate", "duplicates_")):
        if (mask := getattr(method, attribute, None)) is not None:
            rows = np.flatnonzero(mask)
            yield Distrusted(kind, len(rows), [(ids[row], "", "") for row in rows[:_MOST_LISTED]])
