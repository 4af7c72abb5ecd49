"""Drawing any kind of figure, without touching pyplot or the user's Matplotlib settings."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from mvsub.report.cells import Cell
from mvsub.report.figures import scores, solvers
from mvsub.report.figures.canvas import Drawing, wrap
from mvsub.report.figures.ranks import ranks
from mvsub.report.figures.style import settings
from mvsub.report.picture import Picture
from mvsub.report.specs import FigureOutput

_KINDS: dict[str, Callable[[Any, Sequence[Cell]], Drawing]] = {
    "bars": scores.bars,
    "curve": scores.curve,
    "heatmap": scores.heatmap,
    "time": scores.time,
    "history": solvers.history,
    "affinity": solvers.affinity,
    "ranks": ranks,
}
_NOTE_SIZE = 6.5
_NOTE_LINE_INCHES = 0.115


def draw(output: FigureOutput, cells: Sequence[Cell]) -> Picture:
    with rc_context(settings()), warnings.catch_warnings():
        # Without a font for its script a name shows as boxes, which is warning enough.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        drawing = _KINDS[output.kind](output, cells)
        figure = drawing.figure
        _frame(figure, output.title, drawing.notes)
        png, pdf = io.BytesIO(), io.BytesIO()
        figure.savefig(png, format="png", pil_kwargs={"compress_level": 3})
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    title = output.title or output.name
    return Picture(title, drawing.caption, png.getvalue(), pdf.getvalue(), figure.get_figwidth())


def _frame(figure: Figure, title: str, notes: list[str]) -> None:
    """Add the title above and the notes below, and fix the layout once for both formats."""
    width, height = figure.get_size_inches()
    if title:
        figure.suptitle(wrap(title, 0.8 * width))
        height += 0.25
    footer = "\n".join(wrap(note, 1.2 * width) for note in notes)
    footer_height = _NOTE_LINE_INCHES * (footer.count("\n") + 1.5) if notes else 0
    height += footer_height
    figure.set_size_inches(width, height)
    share = footer_height / height
    figure.text(0.01, 0.04 / height, footer, size=_NOTE_SIZE, va="bottom", color="#444444")
    for legend in figure.legends:
        legend.set_bbox_to_anchor((0, share, 1, 1 - share))
    FigureCanvasAgg(figure)
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
