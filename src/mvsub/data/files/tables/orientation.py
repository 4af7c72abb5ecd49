"""Which way round each table lies: as the key says, or as the other files' ids show."""

from collections.abc import Sequence
from dataclasses import dataclass

from mvsub.data.errors import DataError
from mvsub.data.files.names import AXIS_NAMES, ID_NAMES, LABEL_NAMES, id_key, plain
from mvsub.data.files.request import Request
from mvsub.data.files.tables.frames import Frame
from mvsub.data.files.tables.headers import TITLE_ROWS, spans_table, spread
from mvsub.data.files.tables.numbers import is_text, loose_numbers
from mvsub.data.files.tables.numeric_headers import is_axis
from mvsub.data.files.tables.sources import stem_of
from mvsub.data.files.tables.turning import turn


@dataclass(frozen=True, eq=False)
class _Edges:
    """The names along the top of a frame and down its side; none if they cannot be ids."""

    frame: Frame
    corner: str
    top: frozenset[str]
    side: frozenset[str]


def oriented(frames: Sequence[Frame], labels: Frame | None, request: Request) -> list[Frame]:
    """Each view's frame with samples in rows, as `labels` already has them."""
    stated = [request.orientation_of(stem_of(frame.path), frame.path.name) for frame in frames]
    known = [turn(f, request) if s == "columns" else f for f, s in zip(frames, stated, strict=True)]
    if all(stated):
        return known
    edges = [_edges(frame) for frame in known]
    label_ids = _edges(labels).side if labels else frozenset()
    result, in_doubt = [], []
    for own, is_stated in zip(edges, stated, strict=True):
        ids = [label_ids] if label_ids else [other.side for other in edges if other is not own]
        is_header = plain(own.corner) in map(
            plain, request.categorical_names(stem_of(own.frame.path))
        )
        has_labels = not is_header and has_labels_across(own.frame)
        if not is_stated and (_has_ids_on_top(own, ids) or has_labels):
            request.caution(
                f"{own.frame.path.name} has ids or labels along a line, so its columns are read as "
                "samples. dataset.orientation settles it."
            )
            result.append(turn(own.frame, request))
            request.turned.append(stem_of(own.frame.path))
            continue
        result.append(own.frame)
        if not is_stated and not own.side & label_ids:
            in_doubt.append(own)
    for own in in_doubt if request.id_column is None else []:
        _check_shared_header(own, [other for other in edges if other is not own], request)
    return result


def has_labels_across(frame: Frame) -> bool:
    """Whether a line such as `label,a,b,a`, which is no header, follows a line of ids."""
    top, *below = [row.cells for row in frame.rows[:TITLE_ROWS] if any(row.cells[1:])] or [[]]
    if len(top) < 3 or not all(top[1:]) or len(set(top[1:])) < len(top) - 1:
        return False
    side = [plain(row.cells[0]) for row in frame.rows[-2:]]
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


def _edges(frame: Frame) -> _Edges:
    width = len(frame.rows[len(frame.rows) // 2].cells)
    rows = [row.cells for row in frame.rows if len(row.cells) == width]
    start = next((i for i, cells in enumerate(rows) if spans_table(cells)), 0)
    corner, *top = rows[start]
    side = [cells[0] for cells in rows[start + 1 :]]
    is_numbered = is_axis(corner, loose_numbers([spread(side)])[0])
    return _Edges(frame, corner, _names(top), frozenset(side) if is_numbered else _names(side))


def _names(cells: list[str]) -> frozenset[str]:
    names = frozenset(id_key(cell) for cell in cells if is_text(cell))
    return names if 2 * len(names) > len(cells) else frozenset()


def _agree(first: frozenset[str], second: frozenset[str]) -> bool:
    return 2 * len(first & second) > min(len(first), len(second))


def _has_ids_on_top(own: _Edges, id_sets: list[frozenset[str]]) -> bool:
    is_across = any(len(own.top & ids) > 1 and _agree(own.top, ids) for ids in id_sets)
    return bool(own.side) and is_across and not any(own.side & ids for ids in id_sets)


def _check_shared_header(own: _Edges, others: list[_Edges], request: Request) -> None:
    """Such tables are views with samples in columns, or parts of one, such as train and test."""
    names_features = plain(own.corner) in AXIS_NAMES
    alike = [each for each in others if (each.side or names_features) and _agree(own.top, each.top)]
    if not own.side or not alike or any(_agree(own.side, other.side) for other in others):
        return
    name, other = own.frame.path.name, alike[0].frame.path.name
    cure = "If samples are columns, set dataset.orientation=columns"
    are_meant_as_ids = plain(own.corner) in ID_NAMES
    if any(own.side & other.side for other in others):
        if not are_meant_as_ids:
            request.caution(f"{name} and {other} share their headers, but few ids. {cure}.")
    elif len(own.side) > 2 or not are_meant_as_ids:  # a new sample or two may lack other views
        raise DataError(
            f"No id of {name} is in another view, but {other} has the same header. {cure}; to "
            "match rows by their order, set dataset.id_column=false."
        )
