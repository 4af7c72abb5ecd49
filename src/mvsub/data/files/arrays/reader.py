"""A data set from the variables of a .mat or NumPy file, or of a folder of them."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from mvsub.data.containers import Presence
from mvsub.data.errors import DataError
from mvsub.data.files.arrays import views as array_views
from mvsub.data.files.arrays.indices import are_triplets
from mvsub.data.files.arrays.labels import (
    as_texts,
    find_label_variables,
    is_one_hot,
    label_counts,
    read_labels,
)
from mvsub.data.files.arrays.presence import as_mask, find_presence, is_presence_variable
from mvsub.data.files.arrays.variables import (
    Variable,
    as_vector,
    holds_only,
    inventory,
    is_matrix,
    is_whole,
    open_folder,
    pick,
)
from mvsub.data.files.contents import Description, as_float
from mvsub.data.files.draft import Draft
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.sample_table import add_sample_table
from mvsub.data.files.tables.sources import description_of
from mvsub.views.names import find_column, listing
from mvsub.views.vocabulary import ID_NAMES, VIEW_NAMES

if TYPE_CHECKING:  # It brings all the readers of tables with it.
    from mvsub.data.files.label_files import LabelFile

_BYTES_PER_ROW = 64  # an id and an index, which even an empty sparse row costs


def read_array_files(
    paths: Sequence[Path],
    label_file: "LabelFile | None",
    descriptions: list[Description],
    request: LoadRequest,
) -> Draft:
    variables = open_folder(paths, request)
    described = [name for each in descriptions for name in each.frame]
    label_name = request.labels if request.labels and label_file is None else None
    if label_name and find_column(described, label_name) is None:
        labelled, label_name = [pick(variables, label_name)], None
    else:
        labelled = find_label_variables(variables)
    sources = _view_variables(variables, labelled, request)
    views = [view for source in sources for view in array_views.split_views(source)]
    views = array_views.with_edges_as_graphs(views, request)
    labelled = [each for each in labelled if each not in sources]
    counts = label_file.counts if label_file else {n for v in labelled for n in label_counts(v)}
    _check_views(views, counts, request)
    n_samples = array_views.count_samples(views, counts, request)
    matrices = array_views.samples_as_rows(views, n_samples, request)
    request.note(f"Views are read from {listing(source.name for source in sources)}.")

    # Each step below takes what it uses out of `spare`.
    spare = [each for each in variables if each not in sources and each not in labelled]
    draft = Draft([as_float(X, "A sparse view") for X in matrices], [view.name for view in views])
    draft.ids = _take_vector(spare, request.id_column, ID_NAMES, n_samples, "Ids", request)
    if len(views) == 1:
        draft.sample_views = _take_vector(
            spare, request.view_column, VIEW_NAMES, n_samples, "The samples' views", request
        )
    draft.present = _take_presence(spare, views, n_samples, request)
    if label_file:
        draft.labels = label_file.labels_for(draft.ids, n_samples)
        draft.ids = draft.ids or label_file.ids_by_order(n_samples)
        descriptions = descriptions + label_file.descriptions()
    elif request.labels is not False and not label_name:
        draft.labels = _labels(labelled, spare, n_samples, request)
    descriptions = descriptions + _take_descriptions(spare, n_samples, request)
    if descriptions or label_name:
        add_sample_table(draft, descriptions, label_name, request)
    if spare:
        request.caution(f"Not used: {listing(spare)}.")
    return draft


def _take_descriptions(
    spare: list[Variable], n_samples: int, request: LoadRequest
) -> list[Description]:
    """The remaining vectors that have an entry for each sample, such as their sites or ages."""
    columns = {}
    for each in list(spare):
        vector = as_vector(each.value)
        if vector is not None and len(vector) == n_samples > 1 and vector.dtype.kind != "c":
            columns[each.name] = vector
            spare.remove(each)
    if not columns:
        return []
    request.caution(f"Not used as views, but kept to describe the samples: {listing(columns)}.")
    return [description_of(request.path, pd.DataFrame(columns), positions=np.arange(n_samples))]


def _view_variables(
    variables: list[Variable], labelled: list[Variable], request: LoadRequest
) -> list[Variable]:
    if request.views:
        return array_views.named_view_variables(variables, request.views)
    found = inventory(variables)
    claimed = [request.presence, request.id_column, request.view_column]
    taken = [*labelled, *(pick(variables, name) for name in claimed if name)]
    masks = [each for each in variables if is_presence_variable(each)]
    candidates = [each for each in variables if each not in taken and each not in masks]
    sources = array_views.guess_view_variables(candidates, found)
    array_views.refuse_permutations(sources or masks, found)
    if sources:
        _refuse_unnamed_mask(sources, found)
        if not labelled and request.labels is None:
            _refuse_unnamed_labels(sources, found)
        return sources
    if masks:
        cure = "It holds masks: give it as mask=file mask.path=…, beside the data file."
    elif labelled:
        cure = "It holds only labels: give it as dataset.labels=…, beside the data file."
    else:
        cure = "Save the views as a cell of matrices, or name them with dataset.views=[A,B]."
    raise DataError(f"{request.path.name} holds no views. {found} {cure}")


def _refuse_unnamed_mask(sources: list[Variable], found: str) -> None:
    """Among separate matrices, a 0/1 one with a column for each of the others may be no view."""
    for source in sources if len(sources) > 2 else []:
        X = source.value
        if is_matrix(X) and min(X.shape) == len(sources) - 1 and holds_only(X, (0, 1)):
            raise DataError(
                f"{source} may be a view or say which views are present. {found} Set "
                f"dataset.presence={source.name}, or name the views with dataset.views=[A,B]."
            )


def _refuse_unnamed_labels(sources: list[Variable], found: str) -> None:
    """Among matrices with names of their own, a one-hot one may be no view."""
    for source in sources if len(sources) > 1 else []:
        if is_one_hot(source) and not source.key[-1:].isdigit():
            raise DataError(
                f"{source} is one-hot, so it may be a view or the labels. {found} Set "
                f"dataset.labels={source.name}, or dataset.labels=false."
            )


def _check_views(views: list[Variable], counts: set[int], request: LoadRequest) -> None:
    values = [view.value for view in views]
    for view in views:
        if view.value.dtype.kind == "c" or view.value.ndim > 2:
            raise DataError(
                f"{view} is not a real matrix. Save it as one, with a row of real numbers for "
                "each sample, or name the other views with dataset.views=[A,B]."
            )
    request.check_size(
        sum(
            16 * X.nnz + _BYTES_PER_ROW * max(X.shape) if sparse.issparse(X) else 8 * X.size
            for X in values
        )
    )
    if not request.orientation and are_triplets(values, counts):
        raise DataError(
            f"{listing(views)}: these look like (row, column, value) triplets, not samples. Save "
            "each as a sparse matrix (spconvert in MATLAB). If every row is a sample with three "
            "features, set dataset.orientation=rows."
        )


def _take_vector(
    spare: list[Variable],
    name: str | bool | None,
    usual: Collection[str],
    n_samples: int,
    role: str,
    request: LoadRequest,
) -> list[str] | None:
    if name is False:
        return None
    for each in [pick(spare, name)] if isinstance(name, str) else spare:
        vector = as_vector(each.value)
        if vector is not None and len(vector) == n_samples and (name or each.key in usual):
            spare.remove(each)
            request.note(f"{role} are read from {each.name}.")
            return as_texts(vector, each.name)
        if name:
            raise DataError(f"{each} has no entry for each of {n_samples} samples. Name another.")
    return None


def _take_presence(
    spare: list[Variable], views: list[Variable], n_samples: int, request: LoadRequest
) -> Presence | None:
    if request.presence is False:
        return None
    # The mask has a column for each member of a cell, even if only some members were chosen.
    cells = [[part.name for part in array_views.split_views(v)] for v in spare if v.is_cell]
    names = [view.name for view in views]
    columns = next((members for members in cells if {*names} <= {*members}), names)
    if request.presence:
        variable = pick(spare, request.presence)
        mask = as_mask(variable.value, n_samples, len(columns))
    elif found := find_presence(spare, n_samples, len(columns)):
        variable, mask = found
    elif unfit := [v for v in spare if is_presence_variable(v) and _has_rows(v, n_samples)]:
        variable, mask = unfit[0], None
    else:
        return None
    if mask is None:
        raise DataError(
            f"{variable} does not say which of {len(columns)} views each of {n_samples} samples "
            "has. That takes a 0/1 matrix with a column per view, or a cell with each view's row "
            "numbers. Load all the views, or set dataset.presence=false."
        )
    spare.remove(variable)
    request.note(f"Which views are present is read from {variable.name}.")
    return mask[:, [columns.index(name) for name in names]]


def _has_rows(variable: Variable, n_samples: int) -> bool:
    X = variable.value
    return is_matrix(X) and as_vector(X) is None and n_samples in X.shape


def _labels(
    labelled: Sequence[Variable], spare: Sequence[Variable], n_samples: int, request: LoadRequest
) -> list[str] | None:
    # A scalar called `classes` is a count, and a short list of that name spells them out.
    fitting = [each for each in labelled if n_samples in label_counts(each)] or [
        each for each in labelled if request.labels or label_counts(each) != {1}
    ]
    if fitting:
        request.note(f"Labels are read from {listing(each.name for each in fitting)}.")
        return read_labels(fitting, n_samples)
    if suspects := [
        it for it in spare if _groups_samples(it, n_samples) and it.name != request.batch
    ]:
        raise DataError(
            f"No variable has a usual name for labels, but {listing(suspects)} could be them. "
            f"Set dataset.labels={suspects[0].name}, or dataset.labels=false."
        )
    return None


def _groups_samples(variable: Variable, n_samples: int) -> bool:
    vector = as_vector(variable.members[0])
    if vector is None or len(vector) != n_samples:
        return False
    is_discrete = vector.dtype.kind == "U" or is_whole(vector[~np.isnan(vector)])
    return is_discrete and 1 < len(np.unique(vector)) < n_samples
