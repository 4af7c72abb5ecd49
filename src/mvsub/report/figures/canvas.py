"""Splitting cells into the panels and series of a figure."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from mvsub.report.cells import Cell, group_by
from mvsub.report.figures.palette import Palette, SeriesStyle
from mvsub.report.figures.style import COLUMN_WIDTH, PAGE_WIDTH, font_scale, text_inches, wrap
from mvsub.report.labels import Labeller
from mvsub.report.notes import label_notes, unsound_notes
from mvsub.report.selection import NothingToShowError
from mvsub.report.specs import PanelsOutput
from mvsub.report.words import counted, sentences

MAX_MEASURES_ACROSS = 4
# In inches, at the usual font size: the narrowest panel, and the text above and below one.
_LEAST_PANEL_WIDTH = 1.5
_PANEL_TEXT_HEIGHT = 0.55


@dataclass(frozen=True)
class Drawing:
    """A figure, what it shows, and the `notes` without which it would mislead."""

    figure: Figure
    description: str
    notes: list[str]
    omitted_panels: int = 0


@dataclass(frozen=True)
class Panel:
    """The axes on which one measure of these cells is drawn. `width` is in inches."""

    axes: Axes
    cells: list[Cell]
    measure: str
    width: float


@dataclass(frozen=True)
class Series:
    label: str
    style: SeriesStyle
    cells: list[Cell]


class Canvas:
    """A figure that gives whatever varies among its cells a panel or a series.

    Methods become series, unless `series_keys` is None, as for a figure that has none. Problems
    become panels, or with `problems_as_series` the series of a figure that has no others.
    """

    def __init__(
        self,
        output: PanelsOutput,
        cells: Sequence[Cell],
        palette: Palette,
        series_keys: list[str] | None,
        problems_as_series: bool = False,
    ) -> None:
        if not cells:
            raise NothingToShowError("no run has what it shows")
        self.labeller = Labeller(cells, dict.fromkeys([*output.axes, *(series_keys or [])]))
        self.figure = Figure(layout=ConstrainedLayoutEngine(hspace=0.07))
        # What the legend shows for each series, by its label.
        self.handles: dict[str, Any] = {}
        self._output, self._palette = output, palette
        self._series_keys, self._panel_keys = list(series_keys or []), list(output.panels)
        if self.labeller.hides_method:
            (self._panel_keys if series_keys is None else self._series_keys).append("method")
        if problems_as_series and not self._series_keys:
            self._series_keys = self.labeller.extra_keys
        else:
            self._panel_keys = self.labeller.extra_keys + self._panel_keys
        self._groups = self.labeller.groups(self._panel_keys)
        self._styles = self._series_styles()
        self._n_omitted = 0

    @property
    def cells(self) -> list[Cell]:
        return [cell for group in self._groups for cell in group]

    def panels(
        self,
        measures: Sequence[str] = ("",),
        across: int = 3,
        aspect: float = 0.7,
        tallest: float = 1.8,
    ) -> Iterator[Panel]:
        """A panel for each group of cells and each measure. Measures stand side by side.

        Args:
            measures: The scores or series to draw.
            across: The most panels in a row, if there is one measure. 1 gives wide panels.
            aspect: The height of a panel's plot over its width.
            tallest: The most inches that the plot takes.
        """
        if self._output.max_panels:
            n_kept = self._output.max_panels  # Measures that stand side by side count as one.
            self._n_omitted = len(self._groups[n_kept:]) * len(measures)
            self._groups = self._groups[:n_kept]
        count = len(self._groups) * len(measures)
        width = self._output.width(COLUMN_WIDTH if count == 1 and across > 1 else PAGE_WIDTH)
        if 1 < len(measures) <= MAX_MEASURES_ACROSS:
            n_columns = len(measures)
        else:
            room = max(int(width / (_LEAST_PANEL_WIDTH * font_scale())), 1)
            n_columns = even_width(count, min(across if len(measures) == 1 else 3, room))
        n_rows, panel_width = math.ceil(count / n_columns), width / n_columns
        plot_height = min(aspect * (panel_width - 0.4), tallest * font_scale())
        height = max(plot_height, 0.9) + _PANEL_TEXT_HEIGHT * font_scale()
        self.figure.set_size_inches(width, height * n_rows)
        for number, (cells, measure) in enumerate(product(self._groups, measures), start=1):
            axes = self.figure.add_subplot(n_rows, n_columns, number)
            title = self.labeller.phrase(cells[0], self._panel_keys)
            # A fixed height spares Matplotlib the search for one, which is slow.
            axes.set_title(wrap(title, 0.85 * panel_width), y=1)
            yield Panel(axes, cells, measure, panel_width)

    def series(self, cells: Iterable[Cell]) -> Iterator[Series]:
        for group in self.labeller.groups(self._series_keys, cells):
            label = self._series_label(group[0])
            # A series with no label is the only one of its panel, and looks like its method.
            style = self._styles[label] if label else self._palette.style(group[0].first)
            yield Series(label, style, group)

    def finish(self, what: str) -> Drawing:
        """Add the legend. `what` says what the marks in the panels stand for."""
        labels = [label for label in self._styles if label and label in self.handles]
        add_legend(self.figure, {label: self.handles[label] for label in labels})
        notes = label_notes(self.labeller, self.cells) + unsound_notes(self.labeller, self.cells)
        if self._n_omitted:
            notes.append(f"Left out: {counted(self._n_omitted, 'more panel')}.")
        return Drawing(self.figure, sentences(self.labeller.caption, what), notes, self._n_omitted)

    def _series_label(self, cell: Cell) -> str:
        return self.labeller.phrase(cell, self._series_keys)

    def _series_styles(self) -> dict[str, SeriesStyle]:
        """A method has its own style, and its further series are variants of that."""
        examples = [group[0] for group in self.labeller.groups(self._series_keys)]
        styles = {self._series_label(cell): self._palette.style(cell.first) for cell in examples}
        if "method" not in self._series_keys:
            return {label: SeriesStyle(index) for index, label in enumerate(styles)}
        by_method = group_by(styles, styles.__getitem__)
        if len(by_method) == 1:
            # No other method needs the colours, so the runs of an ablation can have them.
            ((style, (first, *others)),) = by_method.items()
            start = 0 if style.is_own else style.index + 1
            return {first: style} | {it: SeriesStyle(i) for i, it in enumerate(others, start)}
        return {
            label: style.as_variant(by_method[style].index(label))
            for label, style in styles.items()
        }


def even_width(count: int, most: int) -> int:
    """The length of the fewest rows of about equal length that hold `count` items."""
    return math.ceil(count / math.ceil(count / most))


def add_legend(figure: Figure, handles: dict[str, Any]) -> None:
    """A legend under the panels, in as few rows as fit."""
    if not handles:
        return
    width, handle_width = figure.get_figwidth(), 0.5 * font_scale()
    texts = [wrap(label, width - handle_width - 0.2) for label in handles]
    widths = np.array([text_inches(len(label)) + handle_width for label in handles])
    for n_rows in range(1, len(handles) + 1):
        n_columns = math.ceil(len(handles) / n_rows)
        if sum(column.max() for column in np.array_split(widths, n_columns)) <= width:
            break
    figure.legend(handles.values(), texts, loc="outside lower center", ncols=n_columns)
