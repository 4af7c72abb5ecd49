"""Drawing any kind of figure, without touching pyplot or the user's Matplotlib settings."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from mvsub.report.cells import Cell
from mvsub.report.figures import comparisons, embeddings, scores, solvers
from mvsub.report.figures.canvas import Drawing, wrap
from mvsub.report.figures.style import settings
from mvsub.report.outputs import Picture
from mvsub.report.specs import FigureOutput

_KINDS: dict[str, Callable[[Any, Sequence[Cell]], Drawing]] = {
    "bars": scores.bars,
    "curve": scores.curve,
    "heatmap": scores.heatmap,
    "time": comparisons.time,
    "tsne": embeddings.tsne,
    "history": solvers.history,
    "affinity": solvers.affinity,
    "ranks": comparisons.ranks,
}
_NOTE_SIZE = 6.5
_NOTE_LINE_INCHES = 0.115
_TITLE_INCHES = 0.25
_MARGIN_INCHES = 0.05


def draw(output: FigureOutput, cells: Sequence[Cell], with_pdf: bool) -> Picture:
    with rc_context(settings()), warnings.catch_warnings():
        # Without a font for its script a name shows as boxes, which is warning enough.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        drawing = _KINDS[output.kind](output, cells)
        figure = drawing.figure
        _frame(figure, output.title, drawing.notes)
        files = {"png": _saved(figure, format="png", pil_kwargs={"compress_level": 3})}
        if with_pdf:
            files["pdf"] = _saved(figure, format="pdf", metadata={"CreationDate": None})
    title = output.title or output.name
    return Picture(title, drawing.caption, files, figure.get_figwidth(), drawing.omitted_panels)


def _saved(figure: Figure, **options: Any) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, **options)
    return file.getvalue()


def _frame(figure: Figure, title: str, notes: list[str]) -> None:
    """Grow the figure by a title above, and its legend and notes below. Then fix the layout."""
    FigureCanvasAgg(figure)
    width, height = figure.get_size_inches()
    if title:
        figure.suptitle(wrap(title, 0.8 * width))
        height += _TITLE_INCHES
    footer = "\n".join(wrap(note, 1.15 * width) for note in notes)
    footer_height = _NOTE_LINE_INCHES * (footer.count("\n") + 1.5) if notes else 0
    below = footer_height + sum(
        legend.get_window_extent().height / figure.dpi + _MARGIN_INCHES for legend in figure.legends
    )
    height += below
    figure.set_size_inches(width, height)
    figure.text(0.01, _MARGIN_INCHES / height, footer, size=_NOTE_SIZE, va="bottom", color="0.25")
    for legend in figure.legends:
        legend.set_bbox_to_anchor((0.5, footer_height / height))
    ConstrainedLayoutEngine(rect=(0, below / height, 1, 1 - below / height)).execute(figure)
    figure.set_layout_engine(None)
