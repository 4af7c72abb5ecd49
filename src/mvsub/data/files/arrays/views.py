"""Which of a file's variables are its views, and which way round they lie."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from mvsub.data.containers import find_names
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.indices import are_permutations, as_edge_list, graph_of
from mvsub.data.files.arrays.labels import is_one_hot
from mvsub.data.files.arrays.variables import Variable, as_vector, is_matrix, is_numeric
from mvsub.data.files.request import LoadRequest
from mvsub.views.kinds import is_symmetric
from mvsub.views.names import listing

_USUAL_CELLS = frozenset({"x", "xs", "data", "fea", "feature", "features", "view", "views"})
_GRAPH_NAMES = frozenset(
    {"adj", "adjs", "adjacency", "network", "networks", "graph", "graphs", "links"}
    | {"edges", "edgelist", "edgeindex"}
)
_CURE = "Name the views with dataset.views=[A,B]"


def guess_view_variables(candidates: Sequence[Variable], found: str) -> list[Variable]:
    """The features, and then the graphs among their samples. `found` lists the file."""
    usable = [each for each in candidates if all(map(_could_be_view, each.members))]
    graphs = [each for each in usable if _could_be_graphs(each)]
    others = [each for each in usable if each not in graphs]
    if not any(_holds_matrices(each) for each in others):
        return _guess_features(usable, found)
    features = _guess_features(others, found)
    if features[0].is_cell:  # A cell such as K beside it holds kernels of the same views.
        graphs = [each for each in graphs if _is_named_graph(each) or each.key in _USUAL_CELLS]
    sizes = set.intersection(*(set(X.shape) for each in features for X in each.members))
    fitting = [each for each in graphs if max(each.members[0].shape) in sizes]
    if not fitting and any(each.is_cell for each in graphs):
        return _guess_features(usable, found)
    # An edge list beside a graph's matrix only repeats it.
    return features + (fitting or [each for each in graphs if _lists_edges(each, sizes)])


def with_edges_as_graphs(views: Sequence[Variable], request: LoadRequest) -> list[Variable]:
    """The views, with a square matrix in place of each edge list."""
    others = [set(view.value.shape) for view in views if not _is_named_graph(view)]
    sizes = set.intersection(*others) if others else set()
    usual_start = int(request.path.suffix.lower() == ".mat")
    result = []
    for view in views:
        if _is_named_graph(view) and (fitting := _lists_edges(view, sizes)):
            n_samples, edges = fitting
            request.note(f"{view.name} is read as a list of the links of a graph.")
            view = Variable(view.name, graph_of(edges, n_samples, usual_start))
        result.append(view)
    return result


def _lists_edges(variable: Variable, sizes: set[int]) -> tuple[int, np.ndarray] | None:
    """The least of the sizes that it could be an edge list for, and that list."""
    for size in sorted(sizes):
        if (edges := as_edge_list(variable.value, size)) is not None:
            return size, edges
    return None


def _is_named_graph(variable: Variable) -> bool:
    return variable.key.rstrip("0123456789") in _GRAPH_NAMES


def _could_be_graphs(variable: Variable) -> bool:
    if variable.is_cell:
        return all(X.ndim == 2 and X.shape[0] == X.shape[1] for X in variable.value)
    shape = variable.value.shape
    has_squares = shape.count(max(shape, default=0)) == 2
    is_narrow = len(shape) == 2 and min(shape) in (2, 3)
    return _is_named_graph(variable) and (has_squares or is_narrow)


def _holds_matrices(variable: Variable) -> bool:
    return any(is_matrix(X) and as_vector(X) is None for X in variable.members)


def _guess_features(usable: list[Variable], found: str) -> list[Variable]:
    """The one cell of views, or else the matrices."""
    cells = [each for each in usable if each.is_cell and any(map(is_matrix, each.members))]
    matrices = [each for each in usable if is_matrix(each.value) and as_vector(each.value) is None]
    stacks = [each for each in usable if not each.is_cell and each.value.ndim == 3]
    if cells:
        return _one_cell(cells, found)
    if matrices:
        # Only its name tells a view with a single feature from any other vector.
        stems = {_stem(each) for each in matrices}
        siblings = [each for each in usable if not each.is_cell and _stem(each) in stems]
        return _separate_matrices(siblings, found)
    if len(stacks) == 1 and all(map(is_symmetric, _slices(stacks[0].value))):
        return stacks
    if stacks:
        raise DataError(
            f"{stacks[0]} has three axes. If its shorter outer axis runs over views, set "
            f"dataset.views={stacks[0].name}; if it holds images, save one row per image. {found}"
        )
    # With no matrix at all, this is a single sample.
    rows = [each for each in usable if each.is_cell or each.value.size > 1]
    cells = [each for each in rows if each.is_cell]
    return _one_cell(cells, found) if cells else rows


def named_view_variables(variables: Sequence[Variable], names: Sequence[str]) -> list[Variable]:
    """The variables that the user named. The members of a cell X go by X1, X2 and so on."""
    members = [member for each in variables if each.is_cell for member in split_views(each)]
    known = list({each.name: each for each in [*members, *variables]}.values())
    names = [re.sub(r"\.(mat|npz|npy)$", "", name) for name in names]  # in a folder
    chosen = [known[i] for i in find_names(names, [each.name for each in known], "variable")]
    for variable in chosen:
        if not all(map(_could_be_view, variable.members)):
            raise DataError(f"{variable} is not a matrix of numbers. {_CURE}.")
    return chosen


def split_views(variable: Variable) -> list[Variable]:
    """One variable per view, from a cell, a three-way array or a matrix."""
    if variable.is_cell:
        parts = variable.value
    elif variable.value.ndim == 3:
        parts = _slices(variable.value)
    else:
        return [variable]
    return [Variable(f"{variable.name}{index + 1}", part) for index, part in enumerate(parts)]


def refuse_permutations(variables: Sequence[Variable], found: str) -> None:
    if variables and all(all(map(are_permutations, each.members)) for each in variables):
        raise DataError(
            f"{listing(each.name for each in variables)} holds permutations of the samples, not "
            f"features. {found} Give the data file that these orderings belong to."
        )


def count_samples(views: Sequence[Variable], label_counts: set[int], request: LoadRequest) -> int:
    """The size that all views share, settled by the labels if there are two."""
    matrices = [view for view in views if view.value.ndim == 2]
    shapes = [view.value.shape for view in matrices]
    lengths = {view.value.size for view in views if view.value.ndim < 2}
    if not shapes:
        return min(lengths) if len(lengths) == 1 and lengths <= label_counts else 1
    sizes = [{view.value.shape[axis] for axis in _axes(view, request)} for view in matrices]
    shared = set.intersection(*sizes)
    shared = {size for size in shared if lengths <= {size}}
    if not shared:
        fitting = ",".join(view.name for view in matrices if label_counts & {*view.value.shape})
        cure = f"Set dataset.views=[{fitting}], which fit the labels" if fitting else _CURE
        raise DataError(
            f"The views do not have the same number of samples: {listing(views, 12)}. {cure}, "
            "check dataset.orientation, and keep a missing view as a row of NaN."
        )
    shared = shared & label_counts or shared
    if len(shared) == 1:
        return shared.pop()
    request.caution(
        f"Nothing says whether there are {shapes[0][0]} samples or {shapes[0][1]}. Rows are taken "
        "as samples; if they are columns, set dataset.orientation=columns."
    )
    return int(shapes[0][0])


def samples_as_rows(views: Sequence[Variable], n_samples: int, request: LoadRequest) -> list[Any]:
    """Each view as (n, d). A square view lies the way that the others do."""
    oblong = [view for view in views if len(set(view.value.shape)) == 2]
    in_columns = {view.value.shape[0] != n_samples for view in oblong}
    matrices, turned = [], []
    for view in views:
        X = view.value if view.value.ndim == 2 else np.reshape(view.value, (n_samples, -1))
        is_square = X.shape[0] == X.shape[1]
        stated = request.orientation_of(view.name)
        turn_square = stated == "columns" if stated else in_columns == {True}
        if is_square and len(in_columns) != 1 and not stated and not is_symmetric(X):
            request.caution(
                f"{view.name} is square. Its rows are taken as samples; if they are its columns, "
                "set dataset.orientation=columns."
            )
        if turn_square if is_square else X.shape[0] != n_samples:
            X = X.T
            turned.append(view.name)
        matrices.append(X)
    if turned:
        request.note(f"Samples are the columns of {listing(turned)}.")
        request.orientations.update(dict.fromkeys(turned, "columns"))
    return matrices


def _axes(view: Variable, request: LoadRequest) -> list[int]:
    """The axes along which the view's samples may lie."""
    return {"rows": [0], "columns": [1], None: [0, 1]}[request.orientation_of(view.name)]


def _could_be_view(value: Any) -> bool:
    return is_numeric(value) and value.ndim <= 3 and 0 not in value.shape


def _one_cell(cells: list[Variable], found: str) -> list[Variable]:
    usual = [each for each in cells if each.key in _USUAL_CELLS] or cells
    if len(usual) > 1:
        raise DataError(
            f"Several cells could hold the views. {found} Choose one, as in "
            f"dataset.views={usual[0].name}."
        )
    return usual


def _separate_matrices(matrices: list[Variable], found: str) -> list[Variable]:
    if len(matrices) > 1 and any(re.search("train|test", each.key) for each in matrices):
        raise DataError(
            f"These look like training and test parts, not views of the same samples. {found} "
            f"{_CURE} and their labels with dataset.labels=…."
        )
    stems = [_stem(each) for each in matrices]
    stem, count = Counter(stems).most_common(1)[0]
    family = [each for each, own in zip(matrices, stems, strict=True) if own == stem]
    if count == 1:
        return matrices
    sizes = set.intersection(*(set(each.value.shape) for each in family))
    rivals = [each for each in matrices if each not in family and sizes & set(each.value.shape)]
    if all(map(is_one_hot, rivals)):
        # Such a matrix is a category, or a copy of the labels that the assembly will leave out.
        return family + rivals
    raise DataError(
        f"{listing(each.name for each in family)} look like views, and "
        f"{listing(each.name for each in rivals)} might be too. {found} {_CURE}."
    )


def _stem(variable: Variable) -> str:
    """The same for X1, X2 and so on."""
    return re.sub(r"\d+$", "#", variable.key)


def _slices(stack: np.ndarray) -> list[np.ndarray]:
    first, middle, last = stack.shape
    views_are_last = first == middle != last or (middle != last and last < first)
    return list(np.moveaxis(stack, 2, 0) if views_are_last else stack)
