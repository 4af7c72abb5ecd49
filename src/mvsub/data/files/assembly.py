"""From a reader's draft to a container, by the checks that every format shares."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from mvsub.data.containers import UNLABELLED, Codes, Dataset, Presence, UnpairedData, row_numbers
from mvsub.data.errors import DataError
from mvsub.data.files.classes import encode, encode_labels
from mvsub.data.files.draft import Draft
from mvsub.data.files.request import LoadRequest
from mvsub.data.from_views import (
    as_paired_data,
    feature_names,
    indexed_by,
    labels_of,
    settle_samples,
    without_batches,
)
from mvsub.numerics.arrays import dense
from mvsub.views.batch_names import with_batches
from mvsub.views.cells import present_rows, zero_rows
from mvsub.views.kinds import UNDECIDED, is_symmetric
from mvsub.views.names import as_names, listing
from mvsub.views.views import Views


def assemble(draft: Draft, request: LoadRequest) -> Dataset:
    is_paired = draft.sample_views is None
    for key in () if is_paired else ("kinds", "batch"):
        if getattr(request, key):
            raise DataError(f"dataset.{key} does not apply to unpaired views. Leave it out.")
    views = _as_views(draft, request)
    rows: Codes = np.arange(views.n_samples)
    has_pixels = draft.value_range is not None
    labels, class_names = encode_labels(draft.labels or [], request)
    if not has_pixels:
        copied = None if request.for_prediction else labels
        views, rows = settle_samples(views, request.kinds, draft.positions, copied)
        labels, class_names = labels_of(rows, labels, class_names)
        _check_kernels(views, request)
    if not (has_pixels or request.for_prediction):
        views = without_batches(views, labels)

    samples = None if draft.samples is None else draft.samples.iloc[rows]
    fields: dict[str, Any] = {"labels": labels, "class_names": class_names}
    if not is_paired:
        fields |= _unpaired_fields(draft, views, rows, request)
    elif repeated := [name for name, count in Counter(views.ids).items() if count > 1]:
        request.caution(f"Several samples share an id: {listing(repeated)}.")
    fields |= {
        "notes": tuple(request.notes),
        "cautions": tuple(request.cautions),
        "orientation": request.found_orientation(len(draft.matrices)),
        "reading": draft.reading,
    }
    if is_paired:
        return as_paired_data(views, samples, spellings=draft.spellings, **fields)
    return UnpairedData(samples=indexed_by(samples, fields["ids"]), **fields)


def _as_views(draft: Draft, request: LoadRequest) -> Views:
    n_samples, n_views = draft.matrices[0].shape[0], len(draft.matrices)
    rules = request.rules
    if request.for_prediction and rules.bad_cells == "mean":
        rules = replace(rules, bad_cells="keep")
    kinds: Any = draft.kinds or [UNDECIDED] * n_views
    views = Views(
        draft.matrices,
        _presence(draft),
        kinds=tuple(kinds) if draft.sample_views is None else ("features",),
        names=tuple(draft.names),
        columns=tuple(draft.feature_names or ()),
        ids=np.array(draft.ids or row_numbers(n_samples), dtype=object),
        rules=rules,
        # A mask in the file says which views are missing, and so does the fit of a model.
        is_settled=draft.present is not None or request.for_prediction,
    )
    return with_batches(views, request.batch or None, draft.samples)


def _presence(draft: Draft) -> Presence:
    """The rows that hold numbers, or the file's own marks once they are seen to mean "present"."""
    has_numbers = present_rows(draft.matrices, draft.positions)
    if draft.present is None:
        return has_numbers
    for view, (name, X) in enumerate(zip(draft.names, draft.matrices, strict=True)):
        marked, is_zero = draft.present[:, view], zero_rows(X)
        looks_inverted = is_zero.any() and not marked.all() and (marked == is_zero).all()
        if looks_inverted or (marked & ~has_numbers[:, view]).any():
            raise DataError(
                f"Rows of {name} that are marked present are NaN or zero, so the marks may mean "
                "missing. Set dataset.presence=false to go by the rows themselves."
            )
    return draft.present


def _check_kernels(views: Views, request: LoadRequest) -> None:
    if request.allow_kernels or request.for_prediction:
        return
    if all(map(is_symmetric, views.matrices)):
        raise DataError(
            f"{request.path.name} holds nothing but kernels or graphs ({listing(views.names)}: "
            f"symmetric, {views.n_samples}×{views.n_samples}), and the methods need features. "
            "Give the features, or set dataset.allow_kernels=true to use each sample's row of "
            "similarities as its features."
        )


def _unpaired_fields(
    draft: Draft, views: Views, rows: Codes, request: LoadRequest
) -> dict[str, Any]:
    poses, view_names = encode(_chosen(draft.sample_views, rows), "views", request)
    if (poses == UNLABELLED).any():
        lacking = listing(views.ids[poses == UNLABELLED])
        raise DataError(
            f"These samples do not say which view they are from: {lacking}. Fill it in."
        )
    X, columns = views.matrices[0], feature_names(views)
    request.check_size(X.shape[0] * X.shape[1] * X.dtype.itemsize)
    return {
        "X": dense(X),
        "views": poses,
        "view_names": view_names,
        "ids": as_names(views.ids),
        "value_range": draft.value_range,
        "image_size": draft.image_size,
        "feature_names": columns and columns[0],
    }


def _chosen(texts: list[str] | None, rows: Codes) -> list[str]:
    return [texts[row] for row in rows] if texts else []
