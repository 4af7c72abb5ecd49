"""From a reader's draft to a container, by the checks that every format shares."""

from collections import Counter

import numpy as np

from mvsub.data.containers import (
    UNLABELLED,
    Dataset,
    PairedData,
    UnpairedData,
    row_numbers,
)
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.variables import dense
from mvsub.data.files.classes import encode, encode_labels
from mvsub.data.files.draft import Draft
from mvsub.data.files.gaps import settle_gaps
from mvsub.data.files.graphs import settle_graphs
from mvsub.data.files.names import listing
from mvsub.data.files.request import LoadRequest
from mvsub.views.kinds import is_symmetric, settle_kinds


def assemble(draft: Draft, request: LoadRequest) -> Dataset:
    draft.ids = draft.ids or list(row_numbers(draft.matrices[0].shape[0]))
    settle_graphs(draft, request)
    if draft.value_range is None:
        _check_kernels(draft, request)
        draft.present, kept = settle_gaps(draft, draft.ids, request)
        if not kept.any():
            raise DataError("No sample is left. Correct the cells, or set dataset.bad_cells=mean.")
        if not kept.all():
            draft = draft.take(np.flatnonzero(kept))
    return _paired(draft, request) if draft.sample_views is None else _unpaired(draft, request)


def _check_kernels(draft: Draft, request: LoadRequest) -> None:
    square = [name for name, X in zip(draft.names, draft.matrices, strict=True) if is_symmetric(X)]
    if len(square) == len(draft.names) and not request.allow_kernels:
        n = draft.matrices[0].shape[0]
        raise DataError(
            f"{request.path.name} holds nothing but kernels or graphs ({listing(square)}: "
            f"symmetric, {n}×{n}), and the methods need features. Give the features, or set "
            "dataset.allow_kernels=true to use each sample's row of similarities as its features."
        )


def _paired(draft: Draft, request: LoadRequest) -> PairedData:
    assert draft.ids is not None
    assert draft.present is not None
    if repeated := [name for name, count in Counter(draft.ids).items() if count > 1]:
        request.caution(f"Several samples share an id: {listing(repeated)}.")
    labels, class_names = encode_labels(draft.labels, request)
    return PairedData(
        views=draft.matrices,
        view_names=tuple(draft.names),
        present=draft.present,
        labels=labels,
        class_names=class_names,
        ids=tuple(draft.ids),
        feature_names=None if draft.feature_names is None else tuple(draft.feature_names),
        spellings=draft.spellings,
        kinds=settle_kinds(draft.matrices, draft.present, draft.kinds),
        notes=tuple(request.notes),
        cautions=tuple(request.cautions),
        orientation=request.found_orientation(len(draft.matrices)),
        reading=draft.reading,
    ).hide(draft.present)


def _unpaired(draft: Draft, request: LoadRequest) -> UnpairedData:
    assert draft.ids is not None
    assert draft.sample_views is not None
    views, view_names = encode(draft.sample_views, "views", request)
    if (views == UNLABELLED).any():
        lacking = listing(draft.ids[row] for row in np.flatnonzero(views == UNLABELLED))
        raise DataError(
            f"These samples do not say which view they are from: {lacking}. Fill it in."
        )
    X = draft.matrices[0]
    request.check_size(X.shape[0] * X.shape[1] * X.dtype.itemsize)
    labels, class_names = encode_labels(draft.labels, request)
    return UnpairedData(
        X=dense(X),
        labels=labels,
        class_names=class_names,
        views=views,
        view_names=view_names,
        ids=tuple(draft.ids),
        value_range=draft.value_range,
        image_size=draft.image_size,
        feature_names=None if draft.feature_names is None else draft.feature_names[0],
        notes=tuple(request.notes),
        cautions=tuple(request.cautions),
        orientation=request.found_orientation(len(draft.matrices)),
        reading=draft.reading,
    )
