"""One look for each method, the same in every figure of the same records."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from mvsub.records.record import Record
from mvsub.report.cells import group_by

# Two sets of colours that readers with any common colour blindness can tell apart: Okabe and
# Ito's, then Paul Tol's muted ones. In grey, the markers, dashes and hatches tell series apart.
_COLOURS = (
    *("#0072B2", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#222222"),
    *("#332288", "#999933", "#AA4499", "#44AA99", "#DDCC77", "#888888"),
)
_COLOURS_IN_A_SET = 6
_MARKERS = "os^DvP<X>phdH"
_DASHES = ((4, 1.5), (1, 1), (5, 1.2, 1, 1.2), (2, 1.5), (8, 1.5))
_HATCHES = ("////", "....", "\\\\\\\\", "xxxx", "----", "oo", "||||", "++++")
_MARKER_FILLS = ("full", "none", "left", "right", "top", "bottom")
# The user's own methods alone get stars and heavy lines, and the first a solid line or plain bar.
_OWN_COLOURS = ("#D55E00", "#882255", "#6B4400", "#332288", "#999933", "#AA4499", "#44AA99")
_OWN_MARKERS = ("*", (4, 1, 0), (6, 1, 0), (8, 1, 0))


@dataclass(frozen=True)
class SeriesStyle:
    """How a series is drawn. `variant` counts the series of one method within a figure."""

    index: int
    is_own: bool = False
    variant: int = 0

    @property
    def colour(self) -> str:
        colours = _OWN_COLOURS if self.is_own else _COLOURS
        return colours[self.index % len(colours)]

    def as_variant(self, variant: int) -> "SeriesStyle":
        return replace(self, variant=variant)

    def point(self) -> dict[str, Any]:
        """Matplotlib's options for a marker."""
        markers = _OWN_MARKERS if self.is_own else _MARKERS
        return {
            "color": self.colour,
            "marker": markers[self.index % len(markers)],
            "markersize": 8 if self.is_own else 4,
            "markeredgewidth": 0.7,
            "fillstyle": _MARKER_FILLS[self.variant % len(_MARKER_FILLS)],
            "zorder": 3 if self.is_own else 2,
        }

    def line(self) -> dict[str, Any]:
        """Matplotlib's options for a line with markers."""
        dashes = _DASHES[(self.index + self.variant) % len(_DASHES)]
        return self.point() | {
            "linestyle": "-" if self._is_solid else (0, dashes),
            "linewidth": 1.8 if self.is_own else 1.1,
        }

    def bar(self) -> dict[str, Any]:
        """Matplotlib's options for a bar."""
        hatch = _HATCHES[(self.index + self.variant) % len(_HATCHES)]
        if self._is_solid:
            return {"color": self.colour, "edgecolor": "black", "linewidth": 0.8}
        return {"color": self.colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0.3}

    @property
    def _is_solid(self) -> bool:
        return self.is_own and self.index == self.variant == 0


# A method's task, whether it was imported, its title and its name.
_MethodId: TypeAlias = tuple[str, bool, str, str]


class Palette:
    """The styles of all the methods in some records, whichever of them a figure shows."""

    def __init__(self, records: Iterable[Record]) -> None:
        is_own = {_method_id(record): record.role == "user" for record in records}
        self._styles: dict[_MethodId, SeriesStyle] = {}
        for methods in group_by(sorted(is_own), lambda method: method[0]).values():
            own = [method for method in methods if is_own[method]]
            others = [method for method in methods if not is_own[method]]
            indices = _free_indices([title for _, _, title, _ in others])
            self._styles |= {method: SeriesStyle(i, is_own=True) for i, method in enumerate(own)}
            self._styles |= dict(zip(others, map(SeriesStyle, indices), strict=True))

    def style(self, record: Record) -> SeriesStyle:
        return self._styles.get(_method_id(record), SeriesStyle(0))


def _method_id(record: Record) -> _MethodId:
    name = record.config["method"]["name"]
    return record.task, bool(record.imported), record.titles.get("method", name), name


def _free_indices(titles: list[str]) -> list[int]:
    """An index for each title. One set of colours is used up before the next is begun.

    Each title has a place in a set that it takes if it is free, so that a method seldom changes
    its look when others join the comparison.
    """
    size = _COLOURS_IN_A_SET
    indices: list[int] = []
    for count, title in enumerate(titles):
        start_of_set = count - count % size
        preferred = zlib.crc32(title.encode())
        choices = (start_of_set + (preferred + step) % size for step in range(size))
        indices.append(next(index for index in choices if index not in indices))
    return indices
