"""Splitting cells into panels and series, and the frame around them."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mvsub.report.cells import Cell
from mvsub.report.figures.style import SeriesStyle
from mvsub.report.labels import Labeller
from mvsub.report.notes import label_notes, unsound_notes
from mvsub.report.selection import NothingToShowError
from mvsub.report.specs import PanelsOutput

PAGE_WIDTH = 7.0
# About how many characters of the base font fit in an inch.
CHARACTERS_PER_INCH = 15


@dataclass(frozen=True)
class Drawing:
    """`notes` go into the figure itself, since it would mislead without them."""

    figure: Figure
    caption: str
    notes: list[str]
    omitted_panels: int = 0


@dataclass
class Canvas:
    """A figure with a panel for each label of `panel_keys`, and a style for each series."""

    labeller: Labeller
    series_keys: list[str]
    panel_keys: list[str]
    panels: list[list[Cell]]
    omitted_panels: int
    figure: Figure = field(default_factory=lambda: Figure(layout="constrained"))
    handles: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.cells = [cell for panel in self.panels for cell in panel]
        groups = self.labeller.groups(self.series_keys, self.cells)
        self._styles = {
            self._series_label(group[0]): SeriesStyle(i) for i, group in enumerate(groups)
        }

    def axes(
        self, height: float = 2.3, alone: float = 4.2, across: int = 3
    ) -> Iterator[tuple[Axes, list[Cell]]]:
        """Each panel with its cells. `alone` is the width of a figure with one panel."""
        count = len(self.panels)
        n_rows = math.ceil(count / across)
        n_columns = math.ceil(count / n_rows)
        width = alone if n_columns == 1 else PAGE_WIDTH
        self.figure.set_size_inches(width, height * n_rows + 0.5 * (count == 1))
        for index, cells in enumerate(self.panels):
            axes = self.figure.add_subplot(n_rows, n_columns, index + 1)
            title = self.labeller.phrase(cells[0], self.panel_keys)
            # A fixed height spares Matplotlib the search for one, which is slow.
            axes.set_title(wrap(title, 0.85 * width / n_columns), y=1)
            yield axes, cells

    def series(self, cells: Iterable[Cell]) -> Iterator[tuple[str, SeriesStyle, list[Cell]]]:
        for group in self.labeller.groups(self.series_keys, cells):
            label = self._series_label(group[0])
            yield label, self._styles[label], group

    def finish(self, what: str) -> Drawing:
        """Add the legend. `what` says what the marks in the panels stand for."""
        labels = [label for label in self._styles if label and label in self.handles]
        add_legend(self.figure, {label: self.handles[label] for label in labels})
        notes = label_notes(self.labeller, self.cells) + unsound_notes(self.labeller, self.cells)
        if self.omitted_panels:
            total = len(self.panels) + self.omitted_panels
            notes.append(f"The first {len(self.panels)} of {total} panels.")
        caption = ". ".join(filter(None, [self.labeller.caption, what])) + "."
        return Drawing(self.figure, caption, notes, self.omitted_panels)

    def _series_label(self, cell: Cell) -> str:
        return self.labeller.phrase(cell, self.series_keys)


def lay_out(
    output: PanelsOutput,
    cells: Sequence[Cell],
    series: list[str] | None,
    problems_share: bool = False,
) -> Canvas:
    """Give whatever varies a place. `series` is None for a figure with one series a panel.

    Methods become series if they can. Problems become panels, or with `problems_share` the
    series of a figure that has no others.
    """
    if not cells:
        raise NothingToShowError("no run has what it shows")
    labeller = Labeller(cells, dict.fromkeys([*output.axes, *(series or [])]))
    series_keys, panel_keys = list(series or []), list(output.panels)
    if labeller.hides_method:
        (panel_keys if series is None else series_keys).append("method")
    if problems_share and not series_keys:
        series_keys = labeller.extra_keys
    else:
        panel_keys = labeller.extra_keys + panel_keys
    panels = labeller.groups(panel_keys)
    shown = panels[: output.max_panels]
    return Canvas(labeller, series_keys, panel_keys, shown, len(panels) - len(shown))


def add_legend(figure: Figure, handles: dict[str, Any]) -> None:
    """A legend under the figure, in as few rows as fit."""
    if not handles:
        return
    width = figure.get_figwidth()
    texts = [wrap(label, width - 0.8) for label in handles]
    entry = min(max(map(len, handles)) / CHARACTERS_PER_INCH + 0.6, width)
    n_rows = math.ceil(len(handles) / int(width / entry))
    n_columns = math.ceil(len(handles) / n_rows)
    figure.legend(handles.values(), texts, loc="lower center", ncols=n_columns)


def wrap(text: str, inches: float) -> str:
    return textwrap.fill(text, max(int(inches * CHARACTERS_PER_INCH), 8))
