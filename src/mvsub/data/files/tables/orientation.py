"""Whether a table's samples are its rows or its columns, judged by the names along its edges.

The evidence counts in this order: the key or the file's format; ids that another file gives; labels
along a line; what the names look like; and for a matrix, its size. What is left lies in rows,
unless the other way round is as likely, which is refused.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from mvsub.data.errors import DataError
from mvsub.data.files.contents import NamedMatrix, Sheet
from mvsub.data.files.request import LoadRequest, Orientation
from mvsub.data.files.tables.headers import TITLE_ROWS, is_axis, spread
from mvsub.data.files.tables.numbers import is_text, loose_numbers
from mvsub.data.files.tables.sources import file_of, stem_of
from mvsub.data.files.tables.table import RawTable
from mvsub.data.files.tables.turning import names_column
from mvsub.views.ids import shortened
from mvsub.views.names import id_key
from mvsub.views.rules import Rules
from mvsub.views.vocabulary import (
    ID_NAMES,
    LABEL_NAMES,
    SURE,
    feature_likeness,
    is_annotation_name,
    is_axis_name,
    is_id_name,
    is_row_index,
    leaning,
    name_pattern,
    plain,
)

Names: TypeAlias = frozenset[str]

_IDS_ON_TOP = "has ids along its header"
_LOOKS_TURNED = "seems to have a row for each feature"
_SHARED_HEADER = "shares its header with another view"


@dataclass(eq=False)
class Edges:
    """The names along the top of a table and down its side, and which of them are the samples.

    Attributes:
        is_known: Whether the key or the file's format gave the orientation.
        reason: Why the samples are taken to be the columns, if that was worked out.
    """

    table: RawTable | NamedMatrix
    corner: str
    header: Sequence[str]
    first_column: Sequence[str]
    shape: tuple[int, int]
    rules: Rules
    orientation: Orientation | None = None
    is_known: bool = False
    reason: str = ""

    @property
    def name(self) -> str:
        return self.table.path.name

    @cached_property
    def top(self) -> Names:
        """Empty, like `side`, if they cannot be ids."""
        return _names(self.header, self.rules)

    @cached_property
    def side(self) -> Names:
        return (
            frozenset(self.first_column)
            if self._has_numbered_axis
            else _names(self.first_column, self.rules)
        )

    @property
    def samples(self) -> Names:
        return self.top if self.orientation == "columns" else self.side

    @property
    def features(self) -> Names:
        return self.side if self.orientation == "columns" else self.top

    @cached_property
    def leaning(self) -> int:
        """Above 0 if the names suggest that samples are columns, and below 0 if rows."""
        axis_weight = 0
        if self.side and not self._numbers_an_axis(self.header):
            # Whole numbers under "protein" may as well be grams of it.
            is_sure = not self._has_numbered_axis or sum(map(is_annotation_name, self.header)) > 2
            axis_weight = SURE if is_sure else 1
        return leaning(self.corner, self.header, self.first_column, axis_weight)

    def settle(self, orientation: Orientation, reason: str = "") -> None:
        self.orientation, self.reason = orientation, reason

    @cached_property
    def _has_numbered_axis(self) -> bool:
        return self._numbers_an_axis(self.first_column)

    def _numbers_an_axis(self, cells: Sequence[str]) -> bool:
        """Whether these are the wavelengths or the genes' numbers that the corner speaks of."""
        if not cells or not is_axis_name(self.corner):
            return False
        return is_axis(self.corner, loose_numbers([spread(cells)])[0])


def edges_of(table: RawTable | NamedMatrix, request: LoadRequest) -> Edges:
    if isinstance(table, NamedMatrix):
        return Edges(table, "", table.columns or (), table.rows or (), table.X.shape, request.rules)
    header, *body = table.grid
    start = names_column(header, body)
    side = [cells[start] for cells in body]
    top = [name for j, name in enumerate(header) if j != start and not is_row_index(name)]
    return Edges(table, header[start], top, side, (len(side), len(top)), request.rules)


def agree(first: Names, second: Names) -> bool:
    return 2 * len(first & second) > min(len(first), len(second))


def orient(
    views: Sequence[Edges], sure: Sequence[Edges], likely: Sequence[Edges], request: LoadRequest
) -> None:
    """Settle each view that has evidence of its own. `check_orientations` sees to the rest.

    Args:
        sure: Tables that have a row for each sample, such as the labels.
        likely: Tables of text, which describe either the samples or the features.
    """
    _apply_known(views, request)
    known = [view for view in views if view.is_known]
    likely = [each for each in likely if each.leaning < SURE]
    for view in views:
        if not view.is_known:
            _orient_by_ids(view, [sure, known])
        if view.orientation is None:
            _orient_by_signs(view, likely, request)
    # If each of two views has the other's ids on top, the one that looks more like it is turned.
    unsettled = [view for view in views if view.orientation is None and view.leaning > -SURE]
    for view in sorted(unsettled, key=lambda each: -each.leaning):
        others = [each for each in views if each is not view]
        has_ids_in_rows = any(view.side & each.samples for each in [*others, *likely])
        if not has_ids_in_rows and any(_has_ids_on_top(view, each.samples) for each in others):
            view.settle("columns", _IDS_ON_TOP)


def check_orientations(
    views: Sequence[Edges], descriptions: Sequence[Edges], request: LoadRequest
) -> None:
    """Settle the remaining views by what they share with the others, or refuse them."""
    # Tables go first, since a matrix may have only their sizes to go by.
    for view in sorted(views, key=lambda each: isinstance(each.table, NamedMatrix)):
        others = [each for each in views if each is not view]
        turned = [each for each in others if each.orientation == "columns"]
        if view.orientation is None:
            _orient_by_ids(view, [turned])
        if view.orientation is None:
            _orient_by_sharing(view, others, descriptions, request)
    for view in views:
        is_stated = request.orientation_of(stem_of(view.table.path), view.name) is not None
        if not is_stated and request.id_column is None:
            _check_shared_features(view, [each for each in views if each is not view], request)
    for view in views:
        if view.orientation == "columns" and not view.is_known:
            request.caution(
                f"{view.name} {view.reason}, so its columns are read as samples. "
                "dataset.orientation settles it."
            )
        # New data may lack the evidence that outweighed the names, such as the labels.
        if not view.is_known and (view.orientation == "columns" or _lists_features(view)):
            request.orientations[stem_of(view.table.path)] = view.orientation or "rows"


def has_labels_across(raw: RawTable) -> bool:
    """Whether a line such as `label,a,b,a`, which is no header, follows a line of ids."""
    top, *below = [row.cells for row in raw.rows[:TITLE_ROWS] if any(row.cells[1:])] or [[]]
    if len(top) < 3 or not all(top[1:]) or len(set(top[1:])) < len(top) - 1:
        return False
    side = [plain(row.cells[0]) for row in raw.rows[-2:]]
    if set(side) <= {"y", "n"}:  # a column of yes and no
        return False
    return any(
        plain(cells[0]) in LABEL_NAMES
        and len(cells) == len(top)
        and len(set(cells[1:])) < len(top) - 1
        and all(cells[1:])
        and plain(cells[0]) not in map(plain, top)
        for cells in below[:2]
    )


def _names(cells: Sequence[str], rules: Rules) -> Names:
    if 2 * sum(map(is_text, spread(cells))) <= len(spread(cells)):
        return frozenset()
    names = frozenset(map(id_key, shortened(cells, rules))) - {""}
    return names if 2 * len(names) > len(cells) else frozenset()


def _lists_features(view: Edges) -> bool:
    return is_axis_name(view.corner) or feature_likeness(view.first_column) >= SURE


def _apply_known(views: Sequence[Edges], request: LoadRequest) -> None:
    """An orientation for all views is meant for those whose format does not tell it."""
    oriented = [v for v in views if isinstance(v.table, NamedMatrix) and v.table.is_oriented]
    is_for_others = isinstance(request.orientation, str) and len(oriented) < len(views)
    for view in views:
        view.orientation = request.orientation_of(stem_of(view.table.path), view.name)
        if view in oriented and (is_for_others or not view.orientation):
            view.orientation = "rows"
        view.is_known = view.orientation is not None


def _orient_by_ids(view: Edges, groups: Iterable[Sequence[Edges]]) -> None:
    for tables in groups:
        if any(view.side & each.samples for each in tables):
            view.settle("rows")
            return
        if any(_has_ids_on_top(view, each.samples) for each in tables):
            view.settle("columns", _IDS_ON_TOP)
            return


def _orient_by_signs(view: Edges, likely: Sequence[Edges], request: LoadRequest) -> None:
    categorical = request.categorical_names(stem_of(view.table.path))
    may_have_labels = plain(view.corner) not in map(plain, categorical)
    if isinstance(view.table, RawTable) and may_have_labels and has_labels_across(view.table):
        view.settle("columns", "has labels along a line")
    elif view.leaning >= 0 and any(_has_ids_on_top(view, each.samples) for each in likely):
        view.settle("columns", _IDS_ON_TOP)
    elif view.leaning >= SURE:
        view.settle("columns", _LOOKS_TURNED)


def _has_ids_on_top(view: Edges, ids: Names) -> bool:
    # A header of nothing but ids, above rows without names, is a graph's.
    has_side = bool(view.side) or id_key(view.corner) not in ids
    return has_side and len(view.top & ids) > 1 and agree(view.top, ids)


def _orient_by_sharing(
    view: Edges, others: Sequence[Edges], descriptions: Sequence[Edges], request: LoadRequest
) -> None:
    """Views share their samples. So one edge that is shared tells, and two are ambiguous."""
    same_side = [it for it in others if agree(view.side, it.samples) or agree(view.side, it.side)]
    same_top = [each for each in others if agree(view.top, each.top)]
    is_matrix = isinstance(view.table, NamedMatrix)
    shares_only_rows = any(each not in same_top for each in same_side)
    is_described = any(agree(view.side, each.samples) for each in descriptions)
    is_graph = agree(view.side, view.top)
    has_id_column = request.id_column is not None and not is_matrix
    if shares_only_rows or is_described or is_graph or has_id_column or view.leaning <= -SURE:
        view.settle("rows")
    elif same_top and _has_own_rows(view, same_top):
        view.settle("columns", _SHARED_HEADER)
    elif is_matrix and (by_size := _by_size(view, others, descriptions)):
        view.settle(by_size, "has a column for each sample that the other tables have")
    elif is_matrix and view.leaning > 0:
        view.settle("columns", _LOOKS_TURNED)
    else:
        _check_rows(view, same_side, request)
        view.settle("rows")


def _check_rows(view: Edges, same_side: Sequence[Edges], request: LoadRequest) -> None:
    """Refuse or caution, if hardly anything says that the samples are the rows."""
    if same_side and view.leaning == 0:
        raise DataError(
            f"{view.name} and {same_side[0].name} share the names of both their rows and their "
            "columns, so either could be the samples. Set dataset.orientation=rows or "
            "dataset.orientation=columns."
        )
    if isinstance(view.table, NamedMatrix):
        is_doubtful = view.leaning == 0 and view.shape[0] != view.shape[1]
    else:
        has_only_corner = view.leaning == -1 and is_id_name(view.corner)
        is_doubtful = bool(same_side) and has_only_corner
    if is_doubtful:
        request.caution(
            f"Little says which way round {view.name} lies. Its rows are taken as samples; if they "
            "are its columns, set dataset.orientation=columns."
        )


def _has_own_rows(view: Edges, others: Sequence[Edges]) -> bool:
    """Whether its rows are its own features, and not further samples of the others' table.

    R keeps samples in columns, so there it is enough that the rows are named otherwise.
    """
    source = view.table.path
    is_frame = isinstance(source, Sheet) and source.has_header
    if view.leaning != 0 or not (is_frame or isinstance(source, NamedMatrix)):
        return bool(view.side) and view.leaning > 0
    own = {name_pattern(name) for name in spread(view.first_column)}
    theirs = {name_pattern(name) for each in others for name in spread(each.first_column)}
    return own.isdisjoint(theirs)


def _by_size(
    view: Edges, others: Sequence[Edges], descriptions: Sequence[Edges]
) -> Orientation | None:
    """For a matrix: the one axis that is as long as the other tables, if there is just one."""
    counts = set()
    for each in [*descriptions, *(it for it in others if it.orientation)]:
        counts.add(count := each.shape[each.orientation == "columns"])
        if isinstance(each.table.path, Path):  # Its first line may be a sample too.
            counts.add(count + 1)
    shapes = [each.shape for each in others if isinstance(each.table, NamedMatrix)]
    shared = set(view.shape).intersection(*shapes)
    for sizes in (shared & counts, shared if shapes else set(), counts):
        if len(fitting := [axis for axis in (0, 1) if view.shape[axis] in sizes]) == 1:
            return "columns" if fitting[0] else "rows"
    return None


def _check_shared_features(view: Edges, others: Sequence[Edges], request: LoadRequest) -> None:
    """Tables with the same features and no common samples lie the other way, or are no views."""
    if isinstance(view.table, NamedMatrix) and view.table.is_oriented:
        others = [each for each in others if not _are_from_one_file(view, each)]
    alike = [each for each in others if agree(view.features, each.features) and each.samples]
    if not alike or not view.samples or any(agree(view.samples, it.samples) for it in others):
        return
    other_way = "rows" if view.orientation == "columns" else "columns"
    edge = "the same rows" if view.orientation == "columns" else "the same header"
    cure = f"If samples are {other_way}, set dataset.orientation={other_way}"
    are_meant_as_ids = plain(view.corner) in ID_NAMES
    # Matrices are not given this doubt: the barcodes of different runs coincide now and then.
    if isinstance(view.table, RawTable) and any(view.samples & each.samples for each in others):
        if not are_meant_as_ids:
            request.caution(f"{view.name} and {alike[0].name} have {edge}, but few ids. {cure}.")
    elif len(view.samples) > 2 or not are_meant_as_ids:  # a new sample or two may lack other views
        raise DataError(
            f"No id of {view.name} is in another view, but {alike[0].name} has {edge}. {cure}; if "
            "the two hold different samples of one view, join them; to match rows by their order, "
            "set dataset.id_column=false."
        )


def _are_from_one_file(first: Edges, second: Edges) -> bool:
    return file_of(first.table.path) == file_of(second.table.path)
